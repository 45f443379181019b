"""Checks the six rules of a CS50 module on every position, before its search is tried."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ttt_teach.checker.case import RULES, BoardCase, all_boards
from ttt_teach.checker.cs50 import Cs50Form, cell_of
from ttt_teach.checker.guard import Stopwatch, attempt
from ttt_teach.checker.report import Diagnosis, Mistake
from ttt_teach.checker.run import sign
from ttt_teach.errors import brief
from ttt_teach.games.values import as_score

_SECONDS = 2.0
_HINTS: dict[str, tuple[Mistake, str]] = {
    "player": (
        "wrong-player",
        "X begins. What do the numbers of marks say about whose turn it is?",
    ),
    "actions": ("other", "A move is (row, column), counted from 0, for each empty square."),
    "result": ("other", "The new board has one more mark, that of the player to move."),
    "winner": (
        "terminal-test",
        "There are eight lines. Three empty squares are no win, and a full board may hold one.",
    ),
    "terminal": ("terminal-test", "A game can end in two ways. Does your test know both?"),
    "utility": ("terminal-test", "A win for X is 1, a win for O is −1, and a draw is 0."),
}


class BrokenRule(NamedTuple):
    case: BoardCase
    diagnosis: Diagnosis
    expected: str
    got: str
    error: BaseException | None = None


def broken_rule(form: Cs50Form) -> BrokenRule | None:
    """The first wrong answer of the first wrong rule, on the emptiest board that shows it."""
    boards = all_boards()[::-1]
    ended = [case for case in boards if RULES.is_terminal(case.start)]
    playing = [case for case in boards if not RULES.is_terminal(case.start)]
    # Each comes after the rules that it is likely to call.
    plan = dict(player=playing, actions=playing, winner=boards, terminal=boards, utility=ended)  # noqa: C408
    watch = Stopwatch()
    for name, cases in (plan | {"result": playing}).items():
        for case in cases:
            form.latest = case
            for action in RULES.actions(case.start) if name == "result" else [None]:
                if broken := _try(form, name, case, action):
                    return broken
            if watch.seconds > _SECONDS:  # Slow rules are still tried by the search itself.
                break
    return None


def _try(form: Cs50Form, name: str, case: BoardCase, action: int | None) -> BrokenRule | None:
    board = form.board(case.start)
    move = () if action is None else (divmod(action, 3),)
    ask = partial(form.ask, name, board, *move)
    got, error = attempt((lambda: _listed(ask())) if name == "actions" else ask)
    changed = form.state_of(board) != case.start
    expected, is_right = _truth(form, name, case, action)
    if error is None and not changed and is_right(got):
        if name == "result" and all(type(part) is list for part in (got, *got)):
            form.proved[name][case.start, action] = [list(row) for row in got]
        elif name not in ("result", "actions"):  # The order of moves may change with each call.
            form.proved[name][case.start] = got
        return None
    call = f"{name}(board{''.join(f', {each}' for each in move)})"
    mistake, hint = _HINTS[name]
    summary, shown = f"{call} gives a wrong answer.", brief(got)
    if name == "result":
        expected, shown = form.as_text(expected), form.as_text(got) if got else shown
    if isinstance(error, NotImplementedError) or (got is None and case.height == 9 and not error):
        mistake, summary, hint = "no-answer", f"{name} is not written yet.", f"Start with {name}."
    elif error is not None:
        mistake, summary, hint = "crash", f"{call} raises an exception.", "Try that call yourself."
    elif changed:
        mistake, summary = "mutates-state", f"{call} changes the board that it is given."
        expected, shown = "the board as it was", form.as_text(board)
        hint = "A copy of the outer list still shares its rows with the original."
    elif name == "utility" and expected and sign(as_score(got) or 0) == -expected:
        mistake = "wrong-viewpoint"
    elif name == "result" and action is not None and _has_other_mark(form, case, action, got):
        mistake = "wrong-player"
    written = expected if changed or name == "result" else repr(expected)
    return BrokenRule(case, Diagnosis(mistake, summary, hint), written, shown, error)


def _listed(moves: Any) -> Any:
    return list(moves) if hasattr(moves, "__iter__") else moves


def _has_other_mark(form: Cs50Form, case: BoardCase, action: int, got: Any) -> bool:
    wrong = case.cells[:action] + ("O" if case.maximising else "X") + case.cells[action + 1 :]
    return form.as_text(got).replace("/", "") == wrong


def _truth(
    form: Cs50Form, name: str, case: BoardCase, action: int | None
) -> tuple[Any, Callable[[Any], bool]]:
    """The right answer, and a test that also accepts its equivalents."""
    state, score = case.start, RULES.utility(case.start)
    if action is not None:
        after = RULES.result(state, action)
        return form.board(after), lambda got: form.state_of(got) == after
    if name == "actions":
        free = RULES.actions(state)
        return [
            divmod(cell, 3) for cell in free
        ], lambda got: isinstance(got, list) and set(map(cell_of, got)) == set(free)
    if name == "terminal":
        return RULES.is_terminal(state), lambda got: bool(got) == RULES.is_terminal(state)
    if name == "utility":
        return score, lambda got: as_score(got) is not None and sign(got) == score
    if name == "winner" and not score:
        return None, lambda got: not got or got == form.marks["."]
    mark = form.marks["X" if (score > 0 if name == "winner" else case.maximising) else "O"]
    return mark, lambda got: bool(got == mark)
