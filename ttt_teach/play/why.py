"""The answer to "Why that move?": words, and a search to step through."""

from collections.abc import Mapping
from typing import NamedTuple

from ttt_teach.games.naming import move_name, side_name
from ttt_teach.games.ordering import ordered
from ttt_teach.games.protocol import MAX, MIN, Game, Player, State, Value, opponent
from ttt_teach.games.wrappers import Wrapper
from ttt_teach.notation import counted
from ttt_teach.play.opponents import Decision
from ttt_teach.play.rerun import NODE_LIMIT, deepest_recorded
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.trace.trace import Trace


class Why(NamedTuple):
    text: str
    trace: Trace | None = None


class TensForO(Wrapper):
    """The scoring of many tutorials: O is MAX, its win is +10 and its loss −10."""

    note = "+10, 0 or −10"
    sides: Mapping[Player, str] = {MAX: "O", MIN: "X"}

    def to_move(self, state: State) -> Player:
        return opponent(self.game.to_move(state))

    def utility(self, state: State) -> Value:
        score = self.game.utility(state)
        return -10 if score > 0 else 10 if score < 0 else 0


def why(game: Game, decision: Decision, *, tens_for_o: bool = False) -> Why:
    """`tens_for_o` scores a solved tic-tac-toe position as `TensForO` does."""
    side = f"Scores are from {side_name(game, MAX)}'s side"
    if decision.trace and tens_for_o:
        trace = alphabeta(TensForO(decision.trace.setup.game), state=decision.state)
        text = "Here it is again in the same order, from O's side: +10 if O wins, −10 if X wins."
        caveat = "With quick and slow wins alike, it picks"
    elif decision.trace:
        trace, text, caveat = decision.trace, f"{side}.", ""
        if getattr(trace.setup.game, "fast_wins", False):
            text = f"{side}: a win counts 1, plus 1 for each empty square, so sooner is better."
    elif decision.depth is not None:
        first = ordered(game, [decision.move])
        trace = deepest_recorded(alphabeta, first, decision.state, max(1, decision.depth))
        text = (
            "That search kept only counts. This one is run again with every visit recorded, "
            f"{counted(trace.setup.depth or 0, 'ply', 'plies')} deep: as near to it as fits in "
            f"{NODE_LIMIT:,} nodes. {side}, and ≈ marks an estimate."
        )
        caveat = "Seeing less, it picks"
    else:
        return Why(decision.reason)
    if trace.best_move != decision.move:
        text += f" {caveat} {move_name(game, decision.state, trace.best_move)} instead."
    return Why(f"{decision.reason} {text}", trace)
