"""Tic-tac-toe modules in the form of CS50's AI course: a board is three lists of three marks."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from inspect import unwrap
from typing import Any

from ttt_teach.checker import suites
from ttt_teach.checker.case import Case, all_boards, cells
from ttt_teach.checker.forms import Form
from ttt_teach.checker.guard import Stop
from ttt_teach.checker.log import Log, Spot
from ttt_teach.checker.run import Run

RULE_NAMES = ("player", "actions", "result", "winner", "terminal", "utility")


class Cs50Form(Form):
    """Watches the search through the module's own rules, which it wraps during the check."""

    expects = "a move (i, j)"
    by_sign = True

    def __init__(self, function: Callable[..., Any], members: Mapping[str, Any]) -> None:
        self.function, self.name = function, getattr(function, "__name__", "minimax")
        self.rules = {name: members[name] for name in RULE_NAMES}
        self.marks = {"X": members.get("X", "X"), "O": members.get("O", "O")}
        self.marks["."] = members.get("EMPTY")
        self._states = {self._key(case.start): case.start for case in all_boards()}
        self._log: Log | None = None
        self._trail: list[Spot] = []
        self._inside_rule = False
        self.moves_left: float = float("inf")  # Before the search is stopped as too long.
        # Answers of the learner's rules that proved right. Reusing them spares their deepcopy.
        self.proved: dict[str, dict[Any, Any]] = {name: {} for name in RULE_NAMES}

    def _key(self, state: int) -> tuple[Any, ...]:
        return tuple(map(self.marks.__getitem__, cells(state)))

    def board(self, state: int) -> list[list[Any]]:
        key = self._key(state)
        return [list(key[:3]), list(key[3:6]), list(key[6:])]

    def state_of(self, board: Any) -> int | None:
        try:
            return self._states.get((*board[0], *board[1], *board[2]))
        except (TypeError, LookupError):
            return None

    @contextmanager
    def installed(self) -> Iterator[None]:
        home: dict[str, Any] = getattr(unwrap(self.function), "__globals__", {})
        own = {name: self.rules[name] for name in RULE_NAMES if home.get(name) is self.rules[name]}
        home.update({name: self._watched(name, rule) for name, rule in own.items()})
        try:
            yield
        finally:
            home.update(own)

    def _watched(self, name: str, rule: Callable[..., Any]) -> Callable[..., Any]:
        proved, is_result = self.proved[name], name == "result"

        def watched(*arguments: Any, **options: Any) -> Any:
            if self._inside_rule or options or len(arguments) != 1 + is_result:
                return rule(*arguments, **options)
            state = self.state_of(arguments[0])
            action = cell_of(arguments[1]) if is_result else None
            if self._log and state is not None:
                self._note(self._log, name, state, action)
            if is_result:
                self.moves_left -= 1
                if self.moves_left < 0:
                    raise Stop
                if (after := proved.get((state, action))) and type(arguments[0]) is list:
                    return [after[0][:], after[1][:], after[2][:]]
            elif state in proved:
                return proved[state]
            return self.ask(name, *arguments)

        return watched

    def ask(self, name: str, *arguments: Any) -> Any:
        """Calls one of the learner's rules, unwatched."""
        self._inside_rule = True
        try:
            return self.rules[name](*arguments)
        finally:
            self._inside_rule = False

    def _note(self, log: Log, name: str, state: int, action: int | None) -> None:
        if not (spot := self._locate(state)):
            log.reread_inner = True  # Not a depth-first search.
        elif action is not None and action in spot.case.game.actions(state):
            log.make(spot.child(action))
        elif spot.is_leaf and name != "player":
            log.score(spot)
        elif name == "actions":
            log.open(spot)

    def _locate(self, state: int | None) -> Spot | None:
        """A board has no memory of its route, so it is taken to be on the line being searched."""
        trail = self._trail
        if state is None:
            return None
        ply = trail[0].case.height - cells(state).count(".")
        if 0 <= ply < len(trail) and trail[ply].state == state:
            return trail[ply]
        if 0 < ply <= len(trail):
            parent, game = trail[ply - 1], trail[0].case.game
            for action in game.actions(parent.state):
                if game.result(parent.state, action) == state:
                    trail[ply:] = [parent.child(action)]
                    return trail[ply]
        return None

    def cases(self) -> list[Case]:
        # Large boards come early, before a cache of the learner's can hide the search.
        counts = {1: 2, 5: 24, 4: 60, 3: 100, 2: 40}
        return [case for empty in counts for case in suites.some_boards(empty, counts[empty])]

    def example(self) -> Case:
        return suites.board(suites.EXAMPLE_BOARD)

    def written(self, case: Case, action: int) -> str:
        return str(divmod(action, 3))

    def run(self, case: Case, *, detailed: bool = False, watched: bool = True) -> Run:
        log, board = Log(case, detailed=detailed), self.board(case.start)
        self._log, self._trail = log if watched else None, [log.root]
        run = self._attempt(log, lambda: self.function(board), self._spot_of)
        self._log = None
        if (cell := cell_of(run.returned)) in case.game.actions(case.start):
            run.move = cell
        if run.error is None and self.state_of(board) != case.start:
            run.changed_to = self.as_text(board)
        return run

    def _spot_of(self, thing: Any) -> Spot | None:
        is_search = type(thing) is list and not self._inside_rule
        return self._locate(self.state_of(thing)) if is_search else None

    def as_text(self, board: Any) -> str:
        """`XO./.X./...`, for whatever a board has become."""
        letters = {repr(mark): letter for letter, mark in self.marks.items()}
        try:
            return "/".join("".join(letters.get(repr(m), "?") for m in row) for row in board)[:40]
        except TypeError:
            return "something that is no board"


def cell_of(move: Any) -> int | None:
    try:
        return _CELLS.get(tuple(move) if type(move) is list else move)
    except TypeError:
        return None


_CELLS = {divmod(cell, 3): cell for cell in range(9)}
