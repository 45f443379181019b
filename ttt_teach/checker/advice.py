"""Remarks on code that passed."""

from collections.abc import Sequence

from ttt_teach.checker.case import RULES, BoardCase, cells
from ttt_teach.checker.forms import Form, GameForm
from ttt_teach.checker.pruning import Pruning, Sight
from ttt_teach.checker.run import Run, Standard
from ttt_teach.games.protocol import opponent

_BY_DISTANCE = "Every win scores the same to it; a score that counts the moves taken would help."


def remarks(
    form: Form,
    standard: Standard,
    runs: Sequence[Run],
    pruning: Pruning,
    must_prune: bool,
    prune_on_tie: bool | None,
) -> list[str]:
    found = []
    if must_prune or prune_on_tie is not None:
        if pruning.sight is Sight.NONE:
            found.append("Its move order could not be observed, so its pruning was not checked.")
        elif pruning.sight is Sight.INNER:
            found.append(
                "It looks at leaves before it searches them, which hides part of its move order, "
                "so its pruning was checked only in part."
            )
        elif not pruning.skips:
            found.append("It does not prune, so the tie rule does not apply.")
    if pruning.skips and pruning.sight is not Sight.NONE and any(map(pruning.surplus, runs)):
        found.append("It misses some cutoffs. The task alphabeta requires them, and shows where.")
    if standard.by_sign and isinstance(form, GameForm):
        found.append("It scores wins in its own way, so it was checked on wins, draws and losses.")
    if standard.for_mover:
        found.append("Its values are from the side to move, as in negamax, not always from MAX's.")
    if form.reordered_input:
        found.append(
            "It reorders the lists that it is given. A copy would leave them as they were."
        )
    boards = sorted((r for r in runs if isinstance(r.case, BoardCase)), key=lambda r: r.case.size)
    slips = (slip(form, run) for slip in (_skipped_win, _gave_up) for run in boards)
    return [*found, *filter(None, [next(filter(None, slips), "")])]


def _skipped_win(form: Form, run: Run) -> str:
    state = run.case.start
    wins = RULES.winning_cells(state, RULES.to_move(state))
    if not wins or run.move in wins or run.move is None:
        return ""
    win = form.written(run.case, wins[0])
    return f"{_plays(form, run)}, though {win} wins at once. {_BY_DISTANCE}"


def _gave_up(form: Form, run: Run) -> str:
    state, mover = run.case.start, RULES.to_move(run.case.start)
    threats = RULES.winning_cells(state, opponent(mover))
    if len(threats) != 1 or run.move in (None, *threats) or RULES.winning_cells(state, mover):
        return ""
    block = form.written(run.case, threats[0])
    return f"{_plays(form, run)}, and loses sooner than by blocking at {block}. {_BY_DISTANCE}"


def _plays(form: Form, run: Run) -> str:
    assert run.move is not None
    board = cells(run.case.start)
    return f"On {board[:3]}/{board[3:6]}/{board[6:]} it plays {form.written(run.case, run.move)}"
