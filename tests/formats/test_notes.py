"""Every word of a text is part of the tree, a setting, or echoed. No answer is wrong in silence."""

import random
import re

import pytest

from tests.formats.rich_trees import contents
from tests.formats.texts import each_text, texts
from tests.oracle import tree_value
from ttt_teach import InputError, expectiminimax, read_tree

SMALL = "[[3, 12], [2, 4]]"


def value_of(tree):
    return float(expectiminimax(tree).value)


def told(text):
    """The refusal, or the notes."""
    try:
        return "\n".join(read_tree(text).notes)
    except InputError as error:
        return str(error)


@each_text("misread.json")
def test_text_that_is_easy_to_misread(case):
    if "told" in case:
        assert case["must"] != "read"
        assert re.search(case["told"], told(case["text"]))
    else:
        assert value_of(read_tree(case["text"])) == pytest.approx(case["value"])


@each_text("hurried.json")
def test_a_hurried_text_is_read_as_meant_or_doubted(case):
    try:
        tree = read_tree(case["text"])
    except InputError as error:
        assert re.match(r"Line \d+, column \d+: ", str(error))
        assert "Check the brackets" not in str(error)
    else:
        doubts = [note for note in tree.notes if not note.startswith("Ignored")]
        assert value_of(tree) == pytest.approx(case["meant"]) or doubts


def test_most_hurried_texts_are_simply_read():
    def is_read(case):
        try:
            return value_of(read_tree(case["text"])) == pytest.approx(case["meant"])
        except InputError:
            return False

    assert sum(map(is_read, texts("hurried.json"))) >= 59


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        "[3, 5, 2]",
        "max(1, 2, 3, 4)",
        "((3, 12), (2, 4))",
        "[[0.3, 0.7], [0.7, 0.2]]",
        f"tree = {SMALL}",
        f"```python\nTree({SMALL}, root='min')\n```",
        "int tree[2][2] = {{3, 5}, {2, 9}};",
        f"Root: MIN\n{SMALL}",
        f'{{"root": "MIN", "tree": {SMALL}}}',
        f"Levels: max, chance\n{SMALL}",
        "Branching: 4\n[1, 2, 3, 4]",
        "Branching: 2\n1. 3\n2. 12\n3. 2\n4. 4",
        "MAX_A\n  MIN_B: 3 12\n  MIN_C: 2 4",
        "A: B C\nB=7, C=5",
        "initial = 'A'\nsuccs = {'A': ['B', 'C']}\nutils = {'B': 3, 'C': 2}",
        '("A", None, ("B", 7, ("D", 2), ("E", 5)), ("C", 4))',
        "graph TD\n  A --> 3\n  A --> 5",
    ],
)
def test_a_plain_tree_has_no_notes(text):
    assert read_tree(text).notes == []


def test_harmless_text_gets_one_quiet_line():
    text = f"Homework 3: minimax with alpha-beta\ndepth = 2\n{SMALL}  # from the slides\nGood luck!"
    assert read_tree(text).notes == [
        "Ignored: “Homework 3: minimax with alpha-beta”, “depth = 2”, “from the slides”, "
        "“Good luck!”."
    ]


@pytest.mark.parametrize(
    ("aside", "report"),
    [
        ("Opponent moves first", "who moves.*“Root: MIN”"),
        ("The minimiser has the initiative", "who moves"),
        ("Children of the root: MIN", "who moves"),
        ("MIN does not move first", "who moves"),
        ("Levels: MAX, opponent", "who moves"),
        ("The second level is random", "chance.*“Levels: MAX, chance”"),
        ("left with 90%, else right", "a probability"),
        ("depth = 1", "a depth.*--depth"),
        ("Search one ply ahead", "a depth"),
        ("Start with α = 4", "a window"),
        ("Go from right to left", "a rule of the search"),
        ("Branching: 2 or 3", "shape"),
        ("# 7, 8, 9", "holds a value"),
        ("# extra = 7", "holds a value"),
    ],
)
def test_a_risk_is_reported_with_its_line(aside, report):
    tree = read_tree(f"Week 5\n{aside}\n{SMALL}")
    assert (tree.nested, tree.to_move(0), tree.to_move(1)) == ([[3, 12], [2, 4]], "max", "min")
    assert re.match(f"Line 2: .*{report}", tree.notes[0])
    assert aside.lstrip("# ") in tree.notes[-1]


@pytest.mark.parametrize(
    ("text", "doubt", "cured"),
    [
        ("[1, 2, 3, 4]", "one level", "Branching: 2\n[1, 2, 3, 4]"),
        ("[(1, 2), (3, 4)]", "payoffs", "[[1, 2], [3, 4]]"),
        ("MIN_A: 1 2", "“MIN_A (MIN)”", "MIN_A (MIN): 1 2"),
        ("Tree\n  A\n    1\n    2", "start its line with #", "A\n  1\n  2"),
        ("1 2\n3 4", "child counts", "Branching: 2\n1 2\n3 4"),
        ("A\n  B (0.9): 3 4\n  C (0.1): 5 6", "add up to 1", "A\n  p=0.9 B: 3 4\n  p=0.1 C: 5 6"),
        ("A\n  3\n    5\n  7", "as an estimate", "A\n  3\n  5\n  7"),
        ("(A 7 (B 3) (C 4))", "as the estimate of A", "(A (Z 7) (B 3) (C 4))"),
        ("Levels: max chance\n[[[1]]]", "MAX, chance, MAX", "Levels: max chance min\n[[[1]]]"),
    ],
)
def test_an_assumption_is_noted_until_the_text_settles_it(text, doubt, cured):
    assert doubt in "".join(read_tree(text).notes)
    assert read_tree(cured).notes == []


def test_a_title_above_a_saved_tree_is_reported():
    saved = '{"format": "ttt-teach tree", "version": 1, "root": "max", "nodes": [7]}'
    assert read_tree(saved).notes == []
    assert "may say who moves" in read_tree(f"MIN starts\n{saved}").notes[0]


def test_mermaid_keeps_names_moves_and_players():
    tree = read_tree(
        'flowchart LR\n a(("Top (MIN)")) -- stay --> b[B = 3]\n a -->|roll| c{chance}\n'
        " c -->|1/4| 4\n c ==>|75%| d>8]"
    )
    outline = "Top (MIN)\n stay -> B = 3\n roll -> CHANCE\n  p=1/4 4\n  p=3/4 8"
    assert contents(tree) == contents(read_tree(outline))


def outcome(text, **options):
    try:
        tree = read_tree(text, **options)
    except InputError as error:
        return str(error)
    return contents(tree), tree.notes


@pytest.mark.parametrize("name", ["tree_forms.json", "misread.json", "hurried.json"])
def test_no_number_vanishes(name):
    """Whichever number is changed, the tree, the notes or the refusal must show it."""
    for case in texts(name):
        text, options = case["text"], {"branching": case.get("branching")}
        if isinstance(before := outcome(text, **options), str):
            continue
        # A declared size, as in C's tree[2][2], and a CS188 depth beyond the leaves mean nothing.
        for found in re.finditer(r'(?<![\w.])(?<!depth: ")\d+(?!\](?:\[| =))', text):
            changed = f"{text[: found.start()]}77{text[found.end() :]}"
            assert outcome(changed, **options) != before, changed


def random_nested(rng, depth):
    if depth == 0 or (depth < 3 and rng.random() < 0.2):
        return rng.choice([rng.randint(-9, 30), rng.randint(1, 9) + 0.5])
    return [random_nested(rng, depth - 1) for _ in range(rng.randint(2, 3))]


def leaves_of(nested):
    return (
        [x for child in nested for x in leaves_of(child)] if isinstance(nested, list) else [nested]
    )


def named(nested, name="N"):
    """Each inner node's name and its children: names, or the leaves' scores."""
    names = [f"{name}{i}" if isinstance(c, list) else c for i, c in enumerate(nested)]
    yield name, names
    for child, below in zip(nested, names, strict=True):
        if isinstance(child, list):
            yield from named(child, below)


def outline(nested, indent=""):
    if not isinstance(nested, list):
        return [f"{indent}{nested}"]
    below = [line for child in nested for line in outline(child, indent + "  ")]
    return [f"{indent}N{len(indent)}", *below]


FORMS = [
    str,
    lambda nested: f"tree = {nested}",
    lambda nested: "[\n" + "".join(f"  {child},\n" for child in nested) + "]",
    lambda nested: str(nested).replace(",", "").replace("[", "(").replace("]", ")"),
    lambda nested: "\n".join(outline(nested)),
    lambda nested: str(dict(named(nested))),
    lambda nested: "\n".join(f"{n}: {' '.join(map(str, below))}" for n, below in named(nested)),
    lambda nested: (
        "graph TD\n"
        + "\n".join(f"  {n} --> {child}" for n, below in named(nested) for child in below)
    ),
    lambda nested: f"edges = {[(n, child) for n, below in named(nested) for child in below]}",
]
TITLES = [
    *["Homework 3, question 1", "Week 5: games", "Alpha-beta pruning (10 points)", "2024-01-05"],
    *["Players: MAX and MIN", "Find the value of the root.", "Q2", "(a) Solve this", "depth = 3"],
    *["Children of the root: MIN", "Second player: MIN", "MIN never starts", "Answer: 7"],
]
MIN_STARTS = [
    *["Root: MIN", "MIN moves first", "Opponent moves first", "MIN beginnt", "MIN's turn"],
    *["Levels: MIN -> MAX", "maximizing = False", "The root of the tree is a MIN node."],
    *["We play second", "Der Gegner fängt an", "Top level minimises", "MAX replies"],
]


def wrapped(rng, tree, remarks):
    above, lines, below = [], tree.split("\n"), []
    for remark in remarks:
        match rng.choice(["above", "below", "comment above", "comment beside"]):
            case "above":
                above.append(remark + "\n" * rng.randint(0, 1))
            case "below":
                below.append(remark)
            case "comment above":
                above.append(f"{rng.choice(['#', '//'])} {remark}")
            case _:
                lines[rng.randrange(len(lines))] += f"  # {remark}"
    fence = ["```"] if rng.random() < 0.2 else []
    return "\n".join([*above, *fence, *lines, *fence, *below])


def test_a_wrapped_tree_is_never_wrong_in_silence_and_loses_no_leaf():
    rng, refused, rounds = random.Random(1), 0, 1500
    for _ in range(rounds):
        nested, min_starts = random_nested(rng, 3), rng.random() < 0.5
        remarks = rng.sample(TITLES, rng.randint(0, 2)) + rng.sample(MIN_STARTS, int(min_starts))
        text = wrapped(rng, rng.choice(FORMS)(nested), remarks)
        try:
            tree = read_tree(text)
        except InputError:
            assert remarks, text
            refused += 1
            continue
        assert leaves_of(tree.nested) == leaves_of(nested), text
        assert remarks or tree.notes == [], text
        if tree.nested != nested or value_of(tree) != tree_value(nested, not min_starts):
            assert min_starts and remarks[-1] in tree.notes[-1], text
    assert refused < rounds / 20
