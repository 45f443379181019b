import json

import pytest

from tests.widgets.messages import act, state
from ttt_teach import InputError, Practice, Tree, random_tree

NESTED = [[3, 12], [2, 4]]


@pytest.mark.parametrize("tree", [NESTED, Tree(NESTED), "((3 12) (2 4))", "3 12 2 4"])
def test_a_tree_in_any_form(tree):
    practice = Practice(tree, branching=2)
    assert (practice.tree.nested, practice.seed) == (NESTED, None)


def test_a_seed_gives_the_generators_tree_and_each_new_problem_can_be_reopened():
    options = {"depth": 4, "ragged": True, "root": "min", "right_to_left": True}
    practice = Practice(seed=5, mode="exam", **options)
    assert repr(practice.tree) == repr(random_tree(5, **options))
    call = act(practice, "new")["call"]
    assert practice.seed == 6
    assert repr(eval(call)) == repr(practice)


@pytest.mark.parametrize("mode", ["guided", "exam"])
def test_nothing_shown_depends_on_the_answer(mode):
    """Two trees that differ in one leaf, and so in value, move and cuts, look alike but for it."""
    views = []
    for leaf in 1, 9:
        practice = Practice([[6, 7], [leaf, 8]], mode=mode)
        words = sorted(
            shape[-1]
            for layer in practice._presenter.still().layers
            for mark in layer.marks
            for shape in mark.glyph
            if shape[0] == "text" and shape[-1] != str(leaf)
        )
        view = json.dumps(state(practice)).replace(f"leaf {leaf}", "").replace(f'"{leaf}"]', '"1"]')
        views.append((view, words))
    assert views[0] == views[1]


def test_a_late_message_does_not_answer_the_next_question():
    practice = Practice(NESTED, algorithm="minimax")
    stale = state(practice)["version"]
    act(practice, "edit", "value:1", "3")
    act(practice, "check")
    assert act(practice, "hint", version=stale)["reply"]["title"] == "Right."
    assert practice.score == (1, 1)


def test_an_error_in_a_callback_is_shown():
    view = act(Practice(NESTED), "edit", "value:99", "3")
    assert view["reply"]["title"] == "That did not work."


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((7,), {}, "seed=7"),
        (("[[1, 2], [3",), {}, "(?i)line 1"),
        ((Tree(NESTED),), {"root": "min"}, "the tree's root"),
        ((), {"mode": "test"}, "'guided' or 'exam'"),
        ((), {"algorithm": "negamax"}, "'alphabeta' or 'minimax'"),
        ((), {"seed": -1}, "seed must be"),
        ((), {"cutofs": 1}, "no option 'cutofs'"),
    ],
)
def test_bad_input(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        Practice(*arguments, **options)


def test_a_cut_that_answers_a_question_starts_a_new_version():
    practice = Practice([5, [4, 9]])
    for texts in ("-inf", "inf"), ("5", "5"), (), ("5", "inf"), ("4", "5", "4"):
        for box, text in zip(state(practice)["controls"], texts, strict=False):
            act(practice, "edit", box["id"], text)
        asked = act(practice, "check", 0)
    (cut,) = asked["controls"]
    assert act(practice, "edit", cut["id"], "cut")["version"] != asked["version"]
