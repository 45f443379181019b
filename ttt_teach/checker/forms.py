"""A form is one way of calling a learner's search, such as on a game or on nested lists.

Each is an adapter with three steps: `build` a case, `call` the function, and `observe` its answer.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from math import inf
from typing import Any

from ttt_teach.checker import cases, spies
from ttt_teach.checker.cases import Case, EvenTreeCase, TreeCase
from ttt_teach.checker.guard import attempt, error_text
from ttt_teach.checker.run import AnswerConvention, Run, WatchedNode
from ttt_teach.checker.signature import SIDES, Signature
from ttt_teach.errors import brief
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.games.values import as_score

_SPARE_DEPTH = 2  # A score that grows with the depth left needs some to be left.
_ASSUMES_A_GAME = re.compile(
    r"'(State|Move|Game)'|\b[a-f][1-4]\b.* in list|^KeyError: '[a-f][1-4]'"
)


class Form(ABC):
    name: str
    expects: str  # What the function must return, in words.
    either_root = True  # It can be told that MIN moves first.
    by_sign = False  # Only the sign of a value counts.
    has_limit = False  # It takes a depth that counts down.
    has_window = False  # It takes α and β.
    sees_rereads = True  # A look at a leaf, to sort moves, can be told from searching it.
    latest: Case | None = None  # The case of the call that is running, or ran last.
    reordered_input = False

    def run(self, case: Case, *, detailed: bool = False, depth: int | None = None) -> Run:
        """A `detailed` run also sees the function's own calls. `depth` replaces the case's."""
        self.latest, run = case, Run(case, detailed=detailed)
        given = self.build(run, depth)
        with spies.noting_calls(run, self.node_of) if detailed else nullcontext():
            run.returned, run.error = attempt(partial(self.call, given))
        self.observe(run, given)
        return run

    @abstractmethod
    def build(self, run: Run, depth: int | None) -> Any:
        """The case as the function expects it, made so that `run` hears what is read."""

    @abstractmethod
    def call(self, given: Any) -> Any: ...

    @abstractmethod
    def observe(self, run: Run, given: Any) -> None:
        """Finds the value and the move in what was returned, and any change to `given`."""

    @abstractmethod
    def suite(self) -> list[Case]:
        """The cases to watch closely. The first is the example that a passing report shows."""

    def node_of(self, argument: object) -> WatchedNode | None:
        return spies.node_of(argument)

    def written(self, case: Case, action: int) -> str:
        """A move at the root, as the function would return it."""
        return repr(spies.move_label(case, 0, action))

    def installed(self) -> AbstractContextManager[None]:
        """Puts in place, for one check, whatever watches the function from outside."""
        return nullcontext()

    def calibrate(self) -> None:  # noqa: B027
        """Settles, by trial, whatever the signature leaves open."""

    def note_on(self, error: BaseException) -> str:
        """Tells a learner whose code seems to expect something else what it was given."""
        return ""


class FunctionForm(Form):
    """What the two forms of function share: the side to move, the window and the depth."""

    def __init__(self, signature: Signature) -> None:
        self.signature, self.name = signature, signature.name
        self.has_window = "alpha" in signature.roles
        self._sides = {role: SIDES[role][0] for role in SIDES if role in signature.roles}

    def calibrate(self) -> None:
        if "depth" in self.signature.roles:
            self.has_limit = self._counts_down()
        if "player" in self._sides:
            self._sides["player"] = min(SIDES["player"], key=self._failures_with_players)

    def suite(self) -> list[Case]:
        example = TreeCase([[0, 1], [-1, 1], [1, 0]] if self.by_sign else cases.EXAMPLE)
        trees = cases.trees(outcomes_only=self.by_sign)
        return [example, *(case for case in trees if self.either_root or case.maximising)]

    def call(self, given: dict[str, object]) -> Any:
        return self.signature.call(given)

    def _arguments(self, case: Case, depth: int | None) -> dict[str, object]:
        values = {
            role: for_max if case.maximising else for_min
            for role, (for_max, for_min) in self._sides.items()
        }
        usual = {"alpha": -inf, "beta": inf, "depth": 0, "ply": 0}
        for role in usual.keys() & self.signature.roles.keys():
            if not self.signature.has_default(role):  # A default is part of what is checked.
                values[role] = usual[role]
        if depth is not None:
            values["depth"] = depth
        elif self.has_limit:
            values["depth"] = case.limit or case.height + (_SPARE_DEPTH if self.by_sign else 0)
        return values

    def _counts_down(self) -> bool:
        """Whether a small depth stops the search early. Otherwise it counts plies so far."""
        runs = [self.run(TreeCase([[[[11 + d, 21 + d]]]]), depth=d) for d in (0, 1, 2, 5)]
        reach = [max(node.ply for node in run.root.walk()) for run in runs]
        right = [run.value is not None for run in runs]  # For code that cannot be watched.
        if any(reach):
            return min(reach[:3]) < reach[-1]
        return not all(right[:3]) and right[-1]

    def _failures_with_players(self, players: tuple[object, object]) -> tuple[int, int]:
        self._sides["player"] = players
        shapes: list[list[Any]] = [[1, 2], [[3, 5], [2, 9]], [[[7, 1], [4, 6]], [[2, 8], [9, 5]]]]
        runs = [self.run(TreeCase(shape, root)) for shape in shapes for root in (MAX, MIN)]
        flaws = list(map(AnswerConvention.fitting(runs, by_sign=False).flaw, runs))
        return len(flaws) - flaws.count(None), flaws.count("error")


class GameForm(FunctionForm):
    expects = "a value, a move, or (value, move)"
    _peeks = False
    _limited: Sequence[Case] = ()

    def calibrate(self) -> None:
        self.run(TreeCase([1, 2]))  # An endless loop is best shown on the simplest case.
        probe = self.run(TreeCase([[[31, 32], [33, 34]], [[35, 36], [37, 38]]]), depth=3)
        self._peeks = any(s.scored and s.opened and s.width for s in probe.root.walk())
        super().calibrate()
        self.by_sign = self._has_own_scale()
        if self.has_limit and not self.by_sign:
            probe = self.run(TreeCase([[[[41, 42]]], [[[43, 44]]]], limit=1))
            if any(node.scored for node in probe.root.walk()):
                self._limited = cases.limited_trees(TreeCase)
            elif probe.value == 0:  # Any other estimate of its own cannot be known.
                self._limited = cases.limited_trees(EvenTreeCase)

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
        return self.run(case, depth=case.height + _SPARE_DEPTH if self.has_limit else None)

    def suite(self) -> list[Case]:
        boards = [case for empty in (3, 4, 5) for case in cases.some_boards(empty, 16)]
        return [*super().suite(), *self._limited, *boards, cases.board("X...O...X")]

    def build(self, run: Run, depth: int | None) -> dict[str, object]:
        game = spies.SpyGame(run, peeks=self._peeks)
        return self._arguments(run.case, depth) | {"game": game, "state": game.initial}

    def observe(self, run: Run, given: object) -> None:
        case = run.case
        moves = {spies.move_label(case, 0, move): move for move in case.game.actions(case.start)}
        run.is_pair = isinstance(run.returned, tuple | list) and len(run.returned) == 2
        for part in run.returned if run.is_pair else [run.returned]:
            if isinstance(part, str):
                run.move = moves.get(part)
            elif run.value is None:
                run.value = as_score(part)

    def note_on(self, error: BaseException) -> str:
        if not _ASSUMES_A_GAME.search(error_text(error)):
            return ""
        return (
            "The checker's game has initial, to_move, actions, result, is_terminal, utility and "
            "evaluate. Its states are opaque, and its moves are labels such as 'a1'."
        )


class TreeForm(FunctionForm):
    expects = "a number"
    sees_rereads = False

    def __init__(self, signature: Signature) -> None:
        super().__init__(signature)
        self.either_root = bool(self._sides)
        self.disguise = spies.PLAIN
        self._handed_over: list[object] = []  # Kept alive, in case a cache is keyed by id().

    def calibrate(self) -> None:
        """Picks the most watchful disguise that leaves the function's answers as they are."""
        self.run(TreeCase([1, 2]))
        usual = self._outcomes(spies.PLAIN)
        self.disguise = next(
            (each for each in spies.DISGUISES if self._outcomes(each) == usual), spies.PLAIN
        )
        super().calibrate()

    def _outcomes(self, disguise: spies.Disguise) -> list[object]:
        self.disguise = disguise
        # Each gets numbers of its own, which the function cannot have cached.
        leaf = 51 + spies.DISGUISES.index(disguise)
        case = TreeCase([[leaf, leaf], [leaf, leaf]])
        runs = [self.run(case), self.run(case, depth=5)]
        return [(type(run.error), run.value is None, run.value == leaf) for run in runs]

    def build(self, run: Run, depth: int | None) -> dict[str, object]:
        assert isinstance(run.case, TreeCase)
        tree = spies.disguised(run.case.nested, run.root, run, self.disguise)
        self._handed_over.append(tree)
        return self._arguments(run.case, depth) | {"tree": tree}

    def observe(self, run: Run, given: dict[str, object]) -> None:
        case = run.case
        assert isinstance(case, TreeCase)
        run.returned = spies.plain(run.returned)
        run.value = as_score(run.returned)
        if (after := spies.plain(given["tree"])) != case.nested:
            if _unordered(after) == _unordered(case.nested):
                self.reordered_input = True
            else:
                run.changed_to = brief(after)


def _unordered(nested: Any) -> str:
    return str(sorted(map(_unordered, nested))) if type(nested) is list else brief(nested)
