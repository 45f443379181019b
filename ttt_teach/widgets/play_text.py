"""What Play says."""

from collections.abc import Iterable, Sequence
from html import escape

from ttt_teach.games.naming import move_name, side_name
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.notation import counted
from ttt_teach.play.explanations import Hint
from ttt_teach.play.review import Review
from ttt_teach.play.series import Series

_LISTED_MOVES = 10


def status(series: Series) -> str:
    """The last move, then whose turn it is or how the game ended."""
    game, match = series.game, series.match
    last = ""
    if match.moves:
        before = match.states[-2]
        who = side_name(game, game.to_move(before))
        last = f"{who[0].upper()}{who[1:]} played {move_name(game, before, match.moves[-1])}. "
    alone = len(series.humans) == 1
    if player := match.to_move:
        side = side_name(game, player)
        if series.computer_is_due and series.humans:
            return f"{last}{side} is thinking…"
        return f"{last}Your turn, as {side}." if alone else f"{last}{side} to move."
    if match.outcome == "draw":
        return f"{last}It is a draw."
    winner = side_name(game, MAX if match.outcome == MAX else MIN)
    verdict = "" if not alone else " You win!" if match.outcome in series.humans else " You lose."
    return f"{last}{winner} wins.{verdict}"


def review_lines(review: Review) -> list[str]:
    return [
        review.summary,
        *(f"{move.number}. {'✗' if move.is_mistake else '✓'} {move.text}" for move in review.moves),
    ]


def paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)


def hints_html(series: Series, hints: Sequence[Hint], *, on_board: bool) -> str:
    game, state = series.game, series.match.state
    lines = [f"Each value is from {side_name(game, MAX)}'s side, if both play their best after it."]
    if not all(hint.is_exact for hint in hints):
        lines.append("≈ marks an estimate: there was no time to search that move to the end.")
    if on_board:
        lines.append("The best moves have a frame. A threat is one move from winning.")
        return paragraphs(
            [*lines, "A fork makes two threats at once, and only one can be blocked."]
        )
    ranked = sorted(hints, key=lambda hint: hint.value, reverse=series.match.to_move == MAX)
    rows = [("Move", "Value", "", "")]
    rows += [(move_name(game, state, h.move), h.label, h.result, h.tactic) for h in ranked]
    table = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>"
        for row in rows[: _LISTED_MOVES + 1]
    )
    rest = len(hints) - _LISTED_MOVES
    more = paragraphs([f"And {counted(rest, 'other move')}, none better."] if rest > 0 else [])
    return f"{paragraphs(lines)}<table>{table}</table>{more}"
