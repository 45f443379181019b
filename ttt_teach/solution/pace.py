"""A quicker win or a slower loss than the best move, which equal scores cannot show."""

from collections.abc import Iterator
from contextlib import suppress

from ttt_teach.games.kinds import boards_of
from ttt_teach.games.naming import move_name
from ttt_teach.games.protocol import CHANCE, MAX, MAX_DEPTH, MIN, Action, Game, Player, State
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.games.wrappers import adds_chance, unwrapped
from ttt_teach.notation import counted
from ttt_teach.scenes.frames import is_best_play
from ttt_teach.trace.replay import Visit
from ttt_teach.trace.trace import Trace

MAX_POSITIONS = 100_000  # Keeps the extra search to a fraction of a second.


def pace_notes(trace: Trace) -> list[str]:
    """One note if a board game has such a move and that can be proven, else none."""
    root, base = trace.root, unwrapped(trace.root.game)
    if not boards_of(root.game) or adds_chance(root.game) or not root.best_child:
        return []
    if abs(trace.value) != 1 or not is_best_play(trace):
        return []
    winner: Player = MAX if trace.value > 0 else MIN
    is_winning, best = root.player == winner, trace.best_move
    lengths: dict[Action, int] = {}
    for decided in _lengths(root, winner):
        lengths |= decided
        if is_winning and best in lengths:
            break
    if not lengths or not (is_winning or len(lengths) == len(root.actions)):
        return []
    better = (min if is_winning else max)(lengths, key=lengths.__getitem__)
    if lengths[better] == lengths.get(best):
        return []
    pace, outcome, verb = ("quicker", "win", "wins") if is_winning else ("slower", "loss", "loses")
    better_name, best_name = (move_name(root.game, root.state, move) for move in (better, best))
    contrast = f"in {lengths[best]}" if best in lengths else "cannot force a win so soon"
    remedy = f" With --fast-wins (fast_wins=True in Python), it prefers {better_name}."
    return [
        f"{pace.capitalize()} {outcome}: {better_name} {verb} in {counted(lengths[better], 'move')}"
        f", and {best_name} {contrast}, counting the moves of both sides. The search gives every "
        f"{outcome} the same score.{remedy if type(base) is TicTacToe else ''}"
    ]


def _lengths(root: Visit, winner: Player) -> Iterator[dict[Action, int]]:
    """The moves after which `winner` wins in exactly 1 ply, then in 2, as far as can be proven."""
    prover, waiting = _Prover(root.game, winner), list(root.actions)
    with suppress(_Unprovable):
        for plies in range(1, MAX_DEPTH + 1):
            decided = {move: plies for move in waiting if prover.wins(root.state, move, plies)}
            yield decided
            if not (waiting := [move for move in waiting if move not in decided]):
                return


class _Unprovable(Exception):
    pass


class _Prover:
    def __init__(self, game: Game, winner: Player) -> None:
        self._game, self._winner, self._positions = game, winner, 0
        self._known: dict[tuple[State, int], bool] = {}

    def wins(self, before: State, move: Action, plies: int) -> bool:
        """Whether the winner can force a win within so many plies, of which `move` is the first."""
        self._positions += 1
        if self._positions > MAX_POSITIONS:
            raise _Unprovable
        game = self._game
        state = game.result(before, move)
        if game.is_terminal(state):
            return game.utility(state) > 0 if self._winner == MAX else game.utility(state) < 0
        if plies == 1:
            return False
        if (state, plies) not in self._known:
            if (player := game.to_move(state)) == CHANCE:
                raise _Unprovable
            outcomes = (self.wins(state, reply, plies - 1) for reply in game.actions(state))
            self._known[state, plies] = any(outcomes) if player == self._winner else all(outcomes)
        return self._known[state, plies]
