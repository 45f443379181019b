import re
from html import unescape

import pytest
from hypothesis import given
from markdown_it import MarkdownIt

from tests import oracle
from tests.cases import each_case
from tests.strategies import trees
from ttt_teach.errors import InputError
from ttt_teach.formats.reader import read_tree
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.tree import Tree
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.expectiminimax import expectiminimax
from ttt_teach.search.minimax import minimax
from ttt_teach.search.negamax import negamax
from ttt_teach.solution.worked import worked_solution

LESSON = read_tree("Root(A(C[4,8,2], D[6,−3]), B(E[5,9], F[0,7,3]))")
AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
SEARCHES = [
    minimax,
    negamax,
    expectiminimax,
    alphabeta,
    lambda tree: negamax(tree, prune=True),
    lambda tree: alphabeta(tree, right_to_left=True),
    lambda tree: alphabeta(tree, fail_hard=True),
    lambda tree: alphabeta(tree, prune_on_tie=False),
    lambda tree: alphabeta(tree, prune_on_tie=False, fail_hard=True),
]


def best_paths(nested, maximising=True):
    if not isinstance(nested, list):
        return {()}
    value = oracle.tree_value(nested, maximising)
    return {
        (index, *path)
        for index, child in enumerate(nested)
        if oracle.tree_value(child, not maximising) == value
        for path in best_paths(child, not maximising)
    }


def test_the_lesson_tree_takes_seven_steps():
    solution = worked_solution(minimax(LESSON))
    assert [(step.name, step.level, step.player, step.value) for step in solution.steps] == [
        *[("C", 2, "max", 8), ("D", 2, "max", 6), ("A", 1, "min", 6)],
        *[("E", 2, "max", 9), ("F", 2, "max", 7), ("B", 1, "min", 7), ("Root", 0, "max", 7)],
    ]
    assert solution.steps[0].lines[0] == "Leaf 4: max(−∞, 4) = 4"
    assert solution.steps[1].tree.splitlines()[:5] == [
        "Root (MAX) = ?",
        "├─ A (MIN) = ?",
        "│  ├─ C (MAX) = 8   [4, 8, 2]",
        "│  └─ D (MAX) = 6   [6, −3]  ←",
        "└─ B (MIN) = ?",
    ]
    assert "Best move for MAX: B.\n  Value: 7.\n  Winning path: Root → B → F → 7." in str(solution)
    assert repr(solution) == "<Worked solution: Minimax, 7 steps, value 7, best move 1>"


def test_windows_cutoffs_and_bounds():
    solution = worked_solution(alphabeta(AIMA))
    first, second, _, root = solution.steps
    assert (first.cutoff, second.opening) == (None, "Start at ∞, with α = 3 and β = ∞.")
    assert "4 and 6 are skipped" in second.cutoff
    assert "C (MIN) ≤2   [2, 4 skipped, 6 skipped]" in second.tree
    assert "skipped" not in first.tree
    assert root.lines[1] == "C (at most 2): max(3, 2) = 3"
    assert "Leaves never read: 4 and 6 under C." in str(solution)
    clamped = worked_solution(alphabeta(AIMA, fail_hard=True)).steps[1]
    assert clamped.result == "Result: at most 3 (2 clamped into the window)."


def test_a_bound_is_never_taken_for_a_tie():
    solution = worked_solution(alphabeta([[10], [10, 0]]))
    assert (solution.ending.paths, solution.ending.has_every_path) == (((0, 0),), False)
    assert "unsettled: C at A." in str(solution)


@given(trees)
def test_winning_paths_are_true_and_claim_to_be_all_only_if_they_are(nested):
    expected = best_paths(nested)
    for search in SEARCHES:
        ending = worked_solution(search(nested)).ending
        assert ending.paths
        assert set(ending.paths) <= expected
        assert set(ending.paths) == expected or not ending.has_every_path
    assert worked_solution(minimax(nested)).ending.has_every_path == (len(expected) <= 8)


@each_case("trees.json", "id", lambda case: "evaluated_leaves" in case)
def test_unread_leaves_are_the_rest(case):
    tree = Tree(case["tree"], case.get("root", "max"), case.get("levels"))
    unread = worked_solution(alphabeta(tree)).ending.unread_leaves
    assert sorted([*unread, *case["evaluated_leaves"]]) == list(range(len(tree.leaf_numbers)))


def test_chance_nodes_show_a_weighted_sum():
    tree = Tree([8, 24, -12], levels=["chance"], probabilities={(): ["1/2", "1/3", "1/6"]})
    solution = worked_solution(expectiminimax(tree))
    assert solution.steps[0].lines == (
        "Leaf 8: 0 + 0.5 × 8 = 4",
        "Leaf 24: 4 + 1/3 × 24 = 12",
        "Leaf −12: 12 + 1/6 × (−12) = 10",
    )
    assert "chance decides at the root" in str(solution)


def test_a_pruned_average_is_a_bound():
    tree = Tree([[8, 8], [0, 9]], levels=["max", "chance"])
    solution = worked_solution(expectiminimax(tree, bounds=(0, 10)))
    assert solution.steps[1].result.startswith("Result: at most 5, allowing for")
    assert "Winning path: A → B, then chance decides." in str(solution)


def test_negamax_works_from_the_movers_side():
    step = worked_solution(negamax(AIMA, prune=True)).steps[1]
    assert step.opening.startswith("Start at −∞, with α = −∞ and β = −3, from MIN's side")
    assert step.lines == ("Leaf 2: max(−∞, −2) = −2, so α = −2",)


def test_estimates_and_finished_games():
    tree = read_tree("A\n  B = 5: 1 2\n  C = 3: 8 9")
    assert "B (estimated): max(−∞, 5) = 5" in str(worked_solution(minimax(tree, depth=1)))
    assert "play is over" in str(worked_solution(minimax(TicTacToe("XXXOO...."))))


def test_a_long_search_is_summarised_and_says_so():
    trace = alphabeta(TicTacToe())
    solution = worked_solution(trace, max_steps=10)
    assert f"full solution has {18_297 - 7_330:,} steps" in solution.summary
    assert (len(solution.steps), solution.steps[0].board) == (10, "X..\n...\n...")
    assert solution.summary in str(solution)
    assert worked_solution(minimax(LESSON), max_steps=7).summary is None
    assert len(worked_solution(minimax(LESSON), max_steps=6).steps) == 3
    wide = worked_solution(minimax([*range(50), 99, *range(50)])).steps[0].lines
    assert wide[10:12] == ("… 40 children not shown …", "Leaf 99: max(49, 99) = 99")


@pytest.mark.parametrize("board", ["X...O....", "XO..X....", "X...O...X"])
@pytest.mark.parametrize("table", [False, True])
def test_paths_on_a_board_are_best_play(board, table):
    solution = worked_solution(alphabeta(TicTacToe(board), table=table), max_steps=500)
    assert ("from the table" in str(solution)) == table
    for path in solution.ending.paths:
        position = board
        for cell in path:
            assert cell in oracle.best_moves(position)
            position = oracle.play(position, cell)


def test_depth_200():
    solution = worked_solution(alphabeta(read_tree("[" * 200 + "1" + "]" * 200)))
    assert solution.ending.paths == ((0,) * 200,)


@pytest.mark.parametrize(
    "name",
    [
        "<b>x</b>",
        "$a$",
        r"\(a\)",
        "*a* _b_",
        "[a](b)",
        "```",
        "# a",
        "1. a",
        "- a",
        "&amp;",
        "~~a~~",
    ],
)
def test_names_stay_text_in_markdown(name):
    markdown = worked_solution(minimax(Tree([[1, 2], 0], names=["R", name]))).markdown
    html = MarkdownIt("commonmark").enable("strikethrough").render(markdown)
    assert set(re.findall(r"<(\w+)", html)) <= {"h3", "h4", "ul", "li", "p", "pre", "code", "span"}
    assert html.count("<ul>") == 3
    prose = re.sub(r"(?s)<pre>.*?</pre>", "", html)
    assert not re.search(r"(?<!<span>)[$\\]", prose)
    text = unescape(re.sub("<[^>]*>", "", prose))
    assert f"Step 1: {name} (level 1, MIN)" in text
    assert f"\n{name}: max(−∞, 1) = 1" in text


def test_only_a_trace_will_do():
    with pytest.raises(InputError, match="result of a search"):
        worked_solution(AIMA)


def test_table_hits_do_not_make_a_full_solution_a_summary():
    trace = alphabeta(TicTacToe("XOX.O.X.."), table=True, prune_on_tie=False, right_to_left=True)
    assert trace.table_hits and worked_solution(trace).summary is None
