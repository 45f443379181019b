from dataclasses import replace

import pytest

from tests.practice.sheets import AIMA, exam, filled
from ttt_teach import random_tree
from ttt_teach.practice import feedback as named
from ttt_teach.practice.marking import Marking
from ttt_teach.search.conventions import Conventions

DEEP = [10, [20, [1, [4, 2]]]]
TIED = [[10], [10, 0]]
TWO_TIES = [[5], [5, 9], [5, 8]]
UNCUT = {"cut C 1": "", "cut C 2": ""}


def name_in(attempt):
    assert attempt.reply.tone == "wrong"
    found = named.of_sheet(Marking(attempt.key, attempt.entries), attempt.entries)
    assert found is None or attempt.reply.text.startswith(found.name)
    return found and found.name


@pytest.mark.parametrize(
    ("tree", "changes", "conventions", "name"),
    [
        (AIMA, {"value B": "12"}, {"algorithm": "minimax"}, named.WRONG_OPERATION),
        (AIMA, {"value B": "12", "β B": "12"}, {}, named.WRONG_OPERATION),
        (AIMA, {"α C": "-inf"}, {}, named.NOT_INHERITED),
        (AIMA, {"β B": "8"}, {}, "β raised at a MIN node"),
        ([[[5, 2]]], {"α C": "2"}, {}, "α lowered at a MAX node"),
        (DEEP, {"α D": "1"}, {}, named.NOT_INHERITED),
        (AIMA, {"cut D 2": "cut"}, {}, named.TOO_EARLY),
        (DEEP, {"cut D 1": ""}, {}, named.DEEP_MISSED),
        (TIED, {"cut C 1": ""}, {}, named.TIE_RULE),
        (TIED, {"cut C 1": "cut"}, {"prune_on_tie": False}, named.TIE_RULE),
        (TIED, {"move": "2"}, {}, named.BOUND_AS_EXACT),
        (TIED, {"value C": "=10"}, {}, named.BOUND_AS_EXACT),
        (AIMA, {"value C": ">=2"}, {}, named.BOUND_REVERSED),
        (AIMA, {"α B": "3"}, {}, named.WRONG_BOUND),
        (AIMA, {"β B": "inf"}, {}, named.NOT_UPDATED),
        ([[9, 5, 3]], {"β B": "5"}, {}, named.NOT_UPDATED),
        (AIMA, {"value C": "3"}, {}, named.FAIL_MODE),
        (AIMA, {"value C": "2"}, {"fail_hard": True}, named.FAIL_MODE),
        # These fit no false belief, or other entries speak against it.
        (AIMA, {"value B": "8"}, {}, None),
        (AIMA, {"value B": "12"}, {}, None),
        (AIMA, {"α C": "7"}, {}, None),
        (AIMA, {"move": "3"}, {}, None),
        (AIMA, UNCUT, {}, None),
        (AIMA, {"cut C 2": ""}, {}, None),
        (AIMA, {"cut D 1": "cut"}, {}, None),
        (TWO_TIES, {"cut D 1": ""}, {}, None),
        ([*DEEP, [0, 7]], {"cut E 1": "", "cut C 1": ""}, {}, None),
        ([*TIED, [0, 7]], {"cut C 1": "", "cut D 1": ""}, {}, None),
    ],
)
def test_single_slips(tree, changes, conventions, name):
    assert name_in(exam(tree, changes, **conventions)) == name


@pytest.mark.parametrize(
    ("tree", "changes", "conventions", "one", "other"),
    [
        (DEEP, {"α C": "4"}, {}, named.NOT_INHERITED, "α lowered at a MAX node"),
        ([[3, [[7]]]], {"β D": "7"}, {}, named.NOT_INHERITED, "β raised at a MIN node"),
        ([10, [20, [4, [4, 2]]]], {"α D": "4"}, {}, named.NOT_INHERITED, named.WRONG_BOUND),
        ([10, [20, [1, [10, 2]]]], {"cut D 1": ""}, {}, named.TIE_RULE, named.DEEP_MISSED),
        (
            [5, [5, 2]],
            {"value B": "5", "β B": ""},
            {"prune_on_tie": False},
            named.WRONG_OPERATION,
            named.FAIL_MODE,
        ),
    ],
)
def test_an_entry_that_fits_two_mistakes_is_given_both(tree, changes, conventions, one, other):
    text = exam(tree, changes, **conventions).reply.text
    assert text.startswith(f"More than one mistake fits. It may be “{one}” or “{other}”. ")


@pytest.mark.parametrize(
    ("belief", "their_rules", "constraints", "name"),
    [
        ("always max", {}, {}, named.WRONG_OPERATION),
        ("fresh windows", {}, {}, named.NOT_INHERITED),
        ("", {"prune_on_tie": False}, {"ties": True}, named.TIE_RULE),
        ("", {"fail_hard": True}, {}, named.FAIL_MODE),
        ("", {"right_to_left": True}, {}, named.DIRECTION),
    ],
)
def test_a_whole_sheet_done_under_a_false_belief(belief, their_rules, constraints, name):
    names = []
    for seed in range(60):
        tree = random_tree(seed, **constraints)
        attempt = exam(tree, sheet=filled(tree, replace(Conventions(), **their_rules), belief))
        names.append(None if attempt.is_finished else name_in(attempt))
    assert set(names) <= {name, None}
    assert names.count(name) >= 50
