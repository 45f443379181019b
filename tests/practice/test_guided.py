from itertools import product

import pytest

from tests.practice.sheets import AIMA, field, filled, true_value
from ttt_teach import Tree, random_tree
from ttt_teach.practice import feedback as named
from ttt_teach.practice.attempt import Tally
from ttt_teach.practice.guided import Guided
from ttt_teach.practice.key import AnswerKey
from ttt_teach.practice.marking import Marking
from ttt_teach.search.conventions import Conventions


def guided(tree, **conventions):
    return Guided(
        AnswerKey(tree if isinstance(tree, Tree) else Tree(tree), Conventions(**conventions)),
        Tally(),
        900,
    )


def answer(attempt, script):
    """Each part is a choice's label, or what to type in the boxes."""
    for part in script.split("; "):
        if attempt.choices:
            attempt.check(attempt.choices.index(part))
        else:
            for box, text in zip(attempt.controls, part.split(), strict=True):
                attempt.edit(box, text)
            attempt.check()
    return attempt.reply


TO_C = "-inf inf; -oo oo; 3 -inf 3; Search on; 3 -inf 3; Search on; 3 -inf 3; 3 3 inf; Search on"
AFTER_3 = "-inf inf; -inf inf; 3 -inf 3; Search on"
UNDER_3 = f"{AFTER_3}; -inf 3; -inf 3"


def test_the_textbook_tree_worked_by_hand():
    attempt = guided(AIMA)
    answer(attempt, f"{TO_C}; 3 inf; <=2 3 2; Cut the rest; At most 2; 3 3 inf; Search on")
    answer(attempt, "3 inf; 14 3 14; Search on; 5 3 5; Search on; 2 3 5; 3 3 inf; To B")
    assert attempt.is_finished
    assert (attempt.tally.right, attempt.tally.tried) == (23, 23)


def test_minimax_asks_for_each_value_and_the_move():
    attempt = guided(AIMA, algorithm="minimax")
    assert answer(attempt, "12").text.startswith(named.WRONG_OPERATION)
    answer(attempt, "3; 2; 2; 3; To B")
    assert attempt.is_finished
    assert (attempt.tally.right, attempt.tally.tried) == (4, 5)


@pytest.mark.parametrize(
    ("tree", "script", "name"),
    [
        (AIMA, f"{TO_C}; -inf inf", named.NOT_INHERITED),
        (AIMA, "-inf inf; -inf inf; 3 3 inf", named.WRONG_BOUND),
        (AIMA, "-inf inf; -inf inf; 3 -inf inf", named.NOT_UPDATED),
        (AIMA, "-inf inf; -inf inf; 3 -inf 3; Cut the rest", named.TOO_EARLY),
        (AIMA, f"{TO_C}; 3 inf; 2 3 2; Cut the rest; Exactly 2", named.BOUND_AS_EXACT),
        ([5, [5, 1]], "-inf inf; 5 5 inf; Search on; 5 inf; 5 5 5; Search on", named.TIE_RULE),
        (
            [9, [[[4, 2]]]],
            "-inf inf; 9 9 inf; Search on; 9 inf; 9 inf; 9 inf; 4 9 4; Search on",
            named.DEEP_MISSED,
        ),
        # The learner has just given the window that the node starts with, so it was inherited.
        ([[3, [[7]]]], f"{UNDER_3}; 7 -inf 7", "β raised at a MIN node"),
        ([3, [[1]]], "-inf inf; 3 3 inf; Search on; 3 inf; 3 inf; 1 1 inf", "α lowered at a MAX"),
        (AIMA, f"{AFTER_3}; 3 -inf 12", "β raised at a MIN node"),
        (AIMA, f"{AFTER_3}; 3 -inf inf", "β raised at a MIN node"),
        (AIMA, f"{TO_C}; 3 inf; 2 -inf 2", "A node starts with"),
        ([[9, 5]], "-inf inf; -inf inf; 9 -inf 9; Search on; 5 -inf 9", named.NOT_UPDATED),
        ([[9, 5]], "-inf inf; -inf inf; 9 -inf 9; Search on; 9 -inf 9", "More than one mistake"),
        (
            [9, [[[9, 2]]]],
            "-inf inf; 9 9 inf; Search on; 9 inf; 9 inf; 9 inf; 9 9 9; Search on",
            "More than one mistake fits. It may be “The other tie rule” or “Deep cutoff missed”.",
        ),
    ],
)
def test_a_wrong_prediction_is_named(tree, script, name):
    assert answer(guided(tree), script).text.startswith(name)


def test_what_was_typed_survives_a_typo_a_check_and_hints():
    attempt = guided(AIMA)
    assert answer(attempt, "-inf imf").title == "Not marked yet."
    assert attempt.tally.tried == 0
    assert answer(attempt, "-inf 0").title == "Not quite: β at A."
    for number in 1, 2, 3:
        attempt.hint()
        assert attempt.reply.title == f"Hint {number} of 3."
    assert "β = ∞" in attempt.reply.text
    assert [attempt.entries[field(attempt.key.tree, f"{x} A")] for x in "αβ"] == ["-inf", "0"]


@pytest.mark.parametrize("flags", list(product([True, False], repeat=3)))
def test_each_question_has_an_answer_and_they_add_up_to_the_right_sheet(flags):
    conventions = Conventions("alphabeta", *flags)
    for seed in range(15):
        tree = random_tree(seed, depth=4, ragged=seed % 2 == 1, ties=None)
        attempt = Guided(AnswerKey(tree, conventions), Tally(), 900)
        while not attempt.is_finished:
            question, before = attempt.question, attempt.round
            attempt.hint()
            for box in attempt.controls if question.kind == "boxes" else ():
                attempt.edit(box, question.outcome[box])
            for choice in range(len(question.choices) or 1):
                if attempt.round == before:
                    attempt.check(choice)
            assert attempt.round == before + 1
            if question.kind == "meaning":
                (shown,) = question.outcome.values()
                visit = question.points[0].visit
                gap = true_value(tree, visit.state) - visit.value
                assert {"≤": gap <= 0, "≥": gap >= 0}.get(shown[0], gap == 0)
        assert Marking(attempt.key, attempt.entries).faults == []
        assert attempt.entries.keys() == filled(tree, conventions).keys()
