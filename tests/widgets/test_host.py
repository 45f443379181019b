"""What every presenter and its host share: versions, widths, parts and traits."""

import json
import subprocess
import sys

import ipywidgets
import pytest

from tests.widgets.messages import act, state
from ttt_teach import (
    Compare,
    ConnectFour,
    InputError,
    Play,
    Practice,
    Stepper,
    TicTacToe,
    TreeLab,
    alphabeta,
    minimax,
)

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


def test_a_presenter_runs_with_no_jupyter():
    code = """import sys, json
sys.modules.update(dict.fromkeys(["anywidget", "ipywidgets", "traitlets", "IPython"]))
from ttt_teach.presenters import compare, play, practice, predict, report, tree_lab
game = play.PlayPresenter(None, "hard", "human", 1)
game.receive({"to": "", "version": 0, "action": "pick", "arguments": [0]})
print(json.dumps(game.states()))"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert json.loads(printed)[""]["status"] == "O played centre. Your turn, as X."


def test_a_click_made_on_an_earlier_board_is_dropped():
    play = Play(ConnectFour(), "easy", seed=1)
    before = state(play)["version"]
    after_one = act(play, "pick", 3)
    assert act(play, "pick", 3, version=before) == after_one
    assert "".join(after_one["board"]["buttons"]).count("Orange") == 1
    assert act(play, "topic", "why", version=before)["topic"] == "why"  # It means the same still.


def test_a_late_remove_does_not_take_the_parent_too():
    lab = TreeLab([[1, 2], [3, 4]])
    act(lab, "remove", 3)
    act(lab, "remove", 3)
    assert lab.tree.nested == [[2], [3, 4]]


def test_the_human_move_is_shown_while_the_computer_thinks():
    play, said = Play(ConnectFour(), "easy", seed=1), []
    play.observe(lambda change: said.append(change["new"][""]["status"]), "_states")
    act(play, "pick", 0)
    assert said[0].endswith("is thinking…") and "Your turn" in said[1]


@pytest.mark.parametrize(
    ("game", "folds"),
    [(TicTacToe("XO.XO...."), True), ([[leaf, leaf + 1] for leaf in range(100, 116, 2)], False)],
)
def test_a_narrow_stepper_folds_a_game_but_not_a_typed_tree(game, folds):
    stepper = Stepper(minimax(game, depth=2), step=3)
    assert act(stepper, "resize", 1200)["page"]["frames"]["tree"][0][0] > 600
    assert (act(stepper, "resize", 320)["page"]["frames"]["tree"][0][0] < 400) == folds
    assert stepper.step == 3


def test_a_comparison_fills_its_width_and_stays_where_it_was_opened():
    game = TicTacToe("X...O....")
    compare = Compare(minimax(game), alphabeta(game))
    act(compare, "open", 0)
    shown = act(compare, "resize", 1170)
    assert (shown["pictures"][0][0]["scene"][0], shown["where"]) == (1170, "After top middle.")


def test_a_new_width_keeps_what_was_typed():
    practice = Practice(AIMA, mode="exam")
    act(practice, "edit", "value:1", "3")
    controls = act(practice, "resize", 320)["controls"]
    assert [control["id"] for control in controls if control["text"]] == ["value:1"]


def test_step_is_linked_both_ways_and_sends_no_page_again():
    stepper, slider, changed = Stepper(alphabeta(AIMA)), ipywidgets.IntSlider(), []
    ipywidgets.link((stepper, "step"), (slider, "value"))
    stepper.observe(lambda change: changed.append(change["name"]))
    act(stepper, "step", 5, "a view")
    assert (slider.value, sorted(changed)) == (5, ["_places", "step"])
    slider.value = 7
    assert stepper._places[""] == {"step": 7, "viewer": None}
    with pytest.raises(InputError):
        stepper.step = 99
    old = state(stepper)["version"]
    stepper.trace = minimax(AIMA)
    act(stepper, "step", 9, "a view", version=old)
    assert stepper.step == slider.value == 0


def test_a_part_keeps_its_place_while_it_is_closed():
    lab = TreeLab(AIMA)
    act(lab, "tab", "steps")
    act(lab, "step", 13, "a view", to="/stepper")
    act(lab, "tab", "tree")
    assert list(lab._states) == [""]
    act(lab, "tab", "steps")
    assert lab._places["/stepper"]["step"] == 13


def test_a_failure_is_told_to_the_view_until_the_next_action():
    stepper = Stepper(alphabeta(AIMA))
    assert "step" in act(stepper, "step", 99, "a view")["failure"]
    assert "failure" not in act(stepper, "step", 1, "a view")
