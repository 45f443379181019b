"""What Play offers, and what it writes on the squares."""

import pytest

from tests.learner_games import Dice, Nim
from tests.scenes.test_legibility import measured
from tests.widgets.messages import act, state
from ttt_teach import ConnectFour, Play, TicTacToe
from ttt_teach.scenes.boards import Note, Tabletop


def test_a_losing_fork_is_said_to_be_the_movers():
    # X's top left threatens two lines, but O then completes the right-hand column.
    squares = act(Play(TicTacToe(".X. / X.O / ..O"), "human"), "values", True)["board"]["buttons"]
    assert squares[0] == "Row 1, column 1, empty, −1, O wins, X's fork"


@pytest.mark.parametrize("side", [3, 4, 5, 6])
def test_values_are_written_only_on_squares_that_hold_them(side):
    game, lines = TicTacToe(rows=side, columns=side), ("≈−0.888", "O wins", "O's threat")
    table = Tabletop(game)
    name = table.view([(0, Note(lines, is_marked=True))])["board"]["buttons"][0]
    inside_frame = table.scene(0).width / side - 12
    fits = max(measured(lines[0], True), measured(lines[2], False)) <= inside_frame
    assert ("O's threat" in name) == fits == (side <= 4)


@pytest.mark.parametrize(
    ("game", "clicks", "summary"),
    [
        (TicTacToe(), [0, 3, 1, 4, 2], "The game ended in a win for X, settled at move 2"),
        (Nim(3), [2], "The game ended in a score of 1, and nobody made a mistake."),
        (ConnectFour("112233"), [3], None),
        (Dice(), [1], None),
        (TicTacToe("XXX/OO./..."), [], None),
    ],
)
def test_a_review_is_offered_only_if_there_is_one(game, clicks, summary):
    play = Play(game, "human")
    for click in clicks:
        assert not state(play)["canReview"]
        act(play, "pick", click)
    assert state(play)["status"].endswith("wins.")
    assert state(play)["canReview"] == bool(summary)
    shown = act(play, "topic", "review")
    if summary:
        assert shown["note"][0].startswith(summary)
        assert not act(play, "undo")["canReview"]
    assert state(play)["topic"] == ""


def test_two_people_are_not_offered_the_computers_reasons():
    play = Play()
    assert act(play, "topic", "why")["canAskWhy"]
    shown = act(play, "seat", "min", "human")
    assert (shown["canAskWhy"], shown["topic"], shown["note"]) == (False, "", [])
