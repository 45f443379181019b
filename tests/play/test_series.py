from tests import oracle
from tests.learner_games import Dice, Nim
from ttt_teach import ConnectFour, TicTacToe
from ttt_teach.play.explanations import hints
from ttt_teach.play.series import Series


def series_of(game, first, second):
    return Series(game, {"max": first, "min": second}, seed=0)


def test_the_score_is_the_persons_whichever_side_they_take():
    series = series_of(TicTacToe("XX.OO...."), "human", "hard")
    series.play(2)
    series.players = {"max": "hard", "min": "human"}
    series.new_game()
    series.computer_moves()
    assert series.score == "Wins 1 · Draws 0 · Losses 1"
    series.players = {"max": "hard", "min": "easy"}
    series.new_game()
    series.computer_moves()
    assert series.score == "Wins 1 · Draws 0 · Losses 1 (other games: X 1, O 0, 0 draws)"
    series.reset_score()
    series.undo()
    assert series.score == "Wins 0 · Draws 0 · Losses 0"


def test_undo_takes_back_the_reply_too_and_a_game_counts_once():
    series = series_of(TicTacToe("XX.OO...."), "human", "hard")
    assert not series.can_undo
    series.play(8)
    series.computer_moves()
    assert series.score.endswith("Losses 1")
    series.undo()
    assert (series.match.moves, series.decision) == ([], None)
    series.play(2)
    assert series.score == "Wins 1 · Draws 0 · Losses 0"


def test_chance_moves_are_made_without_asking():
    series, rolled = series_of(Dice(), "human", "human"), set()
    for _ in range(60):
        series.play("roll")
        rolled.add(series.match.state)
        series.undo()
    assert rolled == {1, 2, 3, 4, 5, 6}


def test_hints_give_the_true_value_of_every_move():
    for board in filter(oracle.moves, oracle.positions()[::7]):
        game = TicTacToe(board)
        found = {hint.move: hint.value for hint in hints(game, game.initial)}
        assert found == {
            cell: oracle.solve(oracle.play(board, cell)) for cell in oracle.moves(board)
        }


def test_hints_name_wins_forks_threats_and_blocks():
    def tactics(board):
        game = TicTacToe(board)
        return {hint.move: hint.tactic for hint in hints(game, game.initial) if hint.tactic}

    assert tactics(".OXX.O.XO") == {0: "X's threat", 4: "X's threat", 6: "X's fork"}
    assert tactics("XX.OO....") == {2: "wins now", 5: "X's block"}
    assert tactics("XX.O.O..X")[2] == "O's block"


def test_hints_say_which_values_are_only_estimates():
    assert [(hint.label, hint.is_exact) for hint in hints(Nim(5), (5, "max"))] == [
        ("+1", True),
        ("−1", True),
        ("−1", True),
    ]
    game = ConnectFour()
    assert all(hint.label.startswith("≈") for hint in hints(game, game.initial))
