"""What the pages show of a position and of a review, ready to be drawn."""

import json
from functools import lru_cache
from typing import Any

from ttt_teach.classroom.record import RULES
from ttt_teach.classroom.refusals import Malformed
from ttt_teach.errors import InputError, brief
from ttt_teach.notation import number
from ttt_teach.play.match import Match
from ttt_teach.play.review import Review, ReviewedMove
from ttt_teach.scenes.boards import Note, board_view

_BETTER = Note(("", "better"), is_marked=True)


@lru_cache(maxsize=8192)
def position_json(moves: str) -> str:
    """`moves` has a digit for each cell played, such as "40"."""
    match = Match(RULES)
    if moves.strip("0123456789"):
        raise Malformed(f"A position is a digit for each move, not {brief(moves)}.")
    try:
        for digit in moves:
            match.play(int(digit))
    except InputError as error:
        raise Malformed(f"No game has the moves {brief(moves)}. {error}") from None
    latest = tuple(match.moves[-1:])
    mover = RULES.sides[RULES.to_move(match.states[-2])] if latest else ""
    if match.to_move:
        standing = f"{RULES.sides[match.to_move]} to move."
    else:
        standing = "It is a draw." if match.outcome == "draw" else f"{mover} wins."
    view = {
        "board": board_view(RULES, match.state, latest),
        "latest": f"{mover} played {RULES.move_name(latest[0])}." if latest else "",
        "standing": standing,
        "next": [f"{moves}{cell}" for cell in RULES.actions(match.state)],
    }
    return json.dumps(view, separators=(",", ":"))


def review_view(review: Review) -> dict[str, Any]:
    return {
        "summary": review.summary,
        "decisive": review.decisive.number if review.decisive else None,
        "moves": [_move_view(move) for move in review.moves],
    }


def _move_view(move: ReviewedMove) -> dict[str, Any]:
    after = RULES.result(move.state, move.move)
    return {
        "name": f"{move.number}. {RULES.sides[move.player]} {RULES.move_name(move.move)}",
        "isMistake": move.is_mistake,
        "values": f"{number(move.before)} → {number(move.after)}",
        "text": move.text,
        "board": board_view(RULES, after, (move.move,), dict.fromkeys(move.better, _BETTER)),
    }
