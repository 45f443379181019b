"""The ways of calling a learner's function: on a game, or on nested lists."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from math import inf
from typing import Any

from ttt_teach.checker import spy_lists, suites
from ttt_teach.checker.calls import noting_calls
from ttt_teach.checker.case import Case, EvenTreeCase, TreeCase
from ttt_teach.checker.guard import attempt
from ttt_teach.checker.log import Log, Spot
from ttt_teach.checker.run import Run, Standard
from ttt_teach.checker.signature import SIDES, Signature
from ttt_teach.checker.spy_game import Game, move_label, spot_of_state
from ttt_teach.errors import brief
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.games.values import as_score

_SPARE_DEPTH = 2  # A score that grows with the depth left needs some to be left.


class Form(ABC):
    function: Callable[..., Any]
    name: str
    expects: str  # What the function must return, in words.
    either_root = True  # It can be told that MIN moves first.
    by_sign = False
    has_limit = False  # It takes a depth that counts down.
    sees_rereads = True  # A look at a leaf, to sort moves, can be told from searching it.
    latest: Case | None = None  # The case of the call that is running, or ran last.
    reordered_input = False

    @contextmanager
    def installed(self) -> Iterator[None]:
        yield

    def calibrate(self) -> None:  # noqa: B027
        """Settles, by trial, whatever the signature leaves open."""

    @abstractmethod
    def cases(self) -> list[Case]:
        """The cases to watch closely."""

    @abstractmethod
    def example(self) -> Case: ...

    @abstractmethod
    def run(self, case: Case, *, detailed: bool = False) -> Run: ...

    @abstractmethod
    def written(self, case: Case, action: int) -> str:
        """A move at the root, as the function would return it."""

    def _attempt(
        self, log: Log, call: Callable[[], Any], find: Callable[[Any], Spot | None]
    ) -> Run:
        self.latest = log.root.case
        with noting_calls(log, find) if log.detailed else nullcontext():
            return Run(log.root.case, log, *attempt(call))


class FunctionForm(Form):
    """What the two forms of function share: the side to move, the window and the depth."""

    def __init__(self, signature: Signature) -> None:
        self.signature, self.function, self.name = signature, signature.function, signature.name
        self._sides = {role: SIDES[role][0] for role in SIDES if role in signature.roles}
        self._depth: int | None = None  # Passed instead of the case's own.

    def calibrate(self) -> None:
        if "depth" in self.signature.roles:
            self.has_limit = self._counts_down()
        if "player" in self._sides:
            self._sides["player"] = min(SIDES["player"], key=self._failures_with_players)

    def cases(self) -> list[Case]:
        cases = suites.trees(outcomes_only=self.by_sign)
        return [case for case in cases if self.either_root or case.maximising]

    def example(self) -> Case:
        return TreeCase([[0, 1], [-1, 1], [1, 0]] if self.by_sign else suites.EXAMPLE)

    def written(self, case: Case, action: int) -> str:
        return repr(move_label(case, 0, action))

    def run_to_depth(self, case: Case, depth: int) -> Run:
        self._depth = depth
        try:
            return self.run(case)
        finally:
            self._depth = None

    def _arguments(self, case: Case) -> dict[str, object]:
        values = {role: pair[not case.maximising] for role, pair in self._sides.items()}
        usual = {"alpha": -inf, "beta": inf, "depth": 0, "ply": 0}
        for role in usual.keys() & self.signature.roles.keys():
            if not self.signature.has_default(role):  # A default is part of what is checked.
                values[role] = usual[role]
        if self._depth is not None:
            values["depth"] = self._depth
        elif self.has_limit:
            values["depth"] = case.limit or case.height + _SPARE_DEPTH * self.by_sign
        return values

    def _probes(self) -> list[Case]:
        shapes: list[list[Any]] = [[1, 2], [[3, 5], [2, 9]], [[[7, 1], [4, 6]], [[2, 8], [9, 5]]]]
        return [TreeCase(shape, root) for shape in shapes for root in (MAX, MIN)]

    def _counts_down(self) -> bool:
        """Whether a small depth stops the search early. Otherwise it counts plies so far."""
        runs = [self.run_to_depth(TreeCase([[[[11 + d, 21 + d]]]]), d) for d in (0, 1, 2, 5)]
        reach = [max(spot.ply for spot in run.log.root.walk()) for run in runs]
        right = [run.value is not None for run in runs]  # For code that cannot be watched.
        if any(reach):
            return min(reach[:3]) < reach[-1]
        return not all(right[:3]) and right[-1]

    def _failures_with_players(self, players: tuple[object, object]) -> tuple[int, int]:
        self._sides["player"] = players
        runs = [self.run(case) for case in self._probes()]
        flaws = list(map(Standard.fitting(runs, by_sign=False).flaw, runs))
        return len(flaws) - flaws.count(None), flaws.count("error")


class GameForm(FunctionForm):
    expects = "a value, a move, or (value, move)"
    _peeks = False
    _limited: Sequence[Case] = ()

    def calibrate(self) -> None:
        self.run(TreeCase([1, 2]))  # An endless loop is best shown on the simplest case.
        probe = self.run_to_depth(TreeCase([[[31, 32], [33, 34]], [[35, 36], [37, 38]]]), 3)
        self._peeks = any(s.scored and s.opened and s.width for s in probe.log.root.walk())
        super().calibrate()
        self.by_sign = self._has_own_scale()
        if self.has_limit and not self.by_sign:
            probe = self.run(TreeCase([[[[41, 42]]], [[[43, 44]]]], limit=1))
            if any(spot.scored for spot in probe.log.root.walk()):
                self._limited = suites.limited_trees(TreeCase)
            elif probe.value == 0:  # Any other estimate of its own cannot be known.
                self._limited = suites.limited_trees(EvenTreeCase)

    def _has_own_scale(self) -> bool:
        """Whether it rescores wins and losses, as code that prefers a quick win does."""
        ends = [TreeCase(shape) for leaf in (1, -1) for shape in ([leaf], [[leaf]], [[[leaf]]])]
        ends.append(TreeCase([5]))
        pairs = [(self._run_to_end(case).value, case.leaves[0]) for case in ends]
        if any(value is not None for value, _ in pairs):
            kept = all(v is not None and 0 < v * leaf < inf for v, leaf in pairs)
            return kept and any(value != leaf for value, leaf in pairs)
        races = [(TreeCase([[[1]]] * i + [1] + [[[1]]] * (3 - i)), i) for i in range(4)]
        return all(self._run_to_end(case).move == quickest for case, quickest in races * 2)

    def _run_to_end(self, case: Case) -> Run:
        return (
            self.run_to_depth(case, case.height + _SPARE_DEPTH)
            if self.has_limit
            else self.run(case)
        )

    def cases(self) -> list[Case]:
        boards = [case for empty in (3, 4, 5) for case in suites.some_boards(empty, 16)]
        return [*super().cases(), *self._limited, *boards, suites.board("X...O...X")]

    def run(self, case: Case, *, detailed: bool = False) -> Run:
        log = Log(case, detailed=detailed)
        game = Game(log, peeks=self._peeks)
        values = self._arguments(case) | {"game": game, "state": game.initial}
        run = self._attempt(log, lambda: self.signature.call(values), spot_of_state)
        moves = {move_label(case, 0, action): action for action in case.game.actions(case.start)}
        run.is_pair = isinstance(run.returned, tuple | list) and len(run.returned) == 2
        for part in run.returned if run.is_pair else [run.returned]:
            if isinstance(part, str):
                run.move = moves.get(part)
            elif run.value is None:
                run.value = as_score(part)
        return run


class TreeForm(FunctionForm):
    expects = "a number"
    sees_rereads = False

    def __init__(self, signature: Signature) -> None:
        super().__init__(signature)
        self.either_root = bool(self._sides)
        self.disguise = spy_lists.PLAIN
        self._handed_over: list[object] = []  # Kept alive, in case a cache is keyed by id().

    def calibrate(self) -> None:
        """Picks the most watchful disguise that leaves the function's answers as they are."""
        self.run(TreeCase([1, 2]))
        usual = self._outcomes(spy_lists.PLAIN)
        self.disguise = next(
            (each for each in spy_lists.DISGUISES if self._outcomes(each) == usual), spy_lists.PLAIN
        )
        super().calibrate()

    def _outcomes(self, disguise: spy_lists.Disguise) -> list[object]:
        self.disguise = disguise
        # Each gets numbers of its own, which the function cannot have cached.
        leaf = 51 + spy_lists.DISGUISES.index(disguise)
        case = TreeCase([[leaf, leaf], [leaf, leaf]])
        runs = [self.run(case), self.run_to_depth(case, 5)]
        return [(type(run.error), run.value is None, run.value == leaf) for run in runs]

    def run(self, case: Case, *, detailed: bool = False) -> Run:
        assert isinstance(case, TreeCase)
        log = Log(case, detailed=detailed)
        tree = spy_lists.disguised(case.nested, log.root, log, self.disguise)
        self._handed_over.append(tree)
        values = self._arguments(case) | {"tree": tree}
        run = self._attempt(log, lambda: self.signature.call(values), spy_lists.spot_of_node)
        run.returned = spy_lists.plain(run.returned)
        run.value = as_score(run.returned)
        if (after := spy_lists.plain(tree)) != case.nested:
            if _unordered(after) == _unordered(case.nested):
                self.reordered_input = True
            else:
                run.changed_to = brief(after)
        return run


def _unordered(nested: Any) -> str:
    return str(sorted(map(_unordered, nested))) if type(nested) is list else brief(nested)
