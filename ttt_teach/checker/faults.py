"""Small searches with one known fault each. One that answers like the learner's names the fault."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import TypeAlias

from ttt_teach.checker import hints
from ttt_teach.checker.log import Spot
from ttt_teach.checker.report import Diagnosis
from ttt_teach.checker.run import Run, Standard
from ttt_teach.games.protocol import Value

Rule: TypeAlias = Callable[[Spot], bool]


def _rightly(spot: Spot) -> bool:
    return spot.maximising


@dataclass(frozen=True)
class Fault:
    """Minimax, with one part replaced. Sound pruning would not change its answers."""

    diagnosis: Diagnosis
    maximises: Rule = _rightly
    score: Callable[[Spot, Value], Value] = lambda spot, score: score
    start: Callable[[Spot], Value | None] = lambda spot: None  # None is ∓∞.
    keeps: Callable[[Spot], slice] = lambda spot: slice(None)  # Which children count.
    needs_value: bool = False  # From moves alone, it could not be told from another fault.

    def value(self, spot: Spot) -> Value:
        if spot.is_leaf:
            return self.score(spot, spot.case.score(spot.state))
        return self.choice(spot)[0]

    def choice(self, spot: Spot) -> tuple[Value, list[int]]:
        """The value, and the moves that give it."""
        read = [child.action for child in spot.read_children]
        order = read + [move for move in spot.case.game.actions(spot.state) if move not in read]
        values = {move: self.value(spot.child(move)) for move in order[self.keeps(spot)]}
        start = self.start(spot)
        best = (max if self.maximises(spot) else min)(
            [*values.values(), *([] if start is None else [start])]
        )
        return best, [move for move in values if values[move] == best]

    def explains(self, run: Run, standard: Standard) -> bool:
        root = run.log.root
        value, moves = self.choice(root)
        if standard.gives_value and not standard.matches(run, value):
            return False
        if not standard.gives_move or run.move in moves:
            return True
        # When no move beats the start, what is left is None or a default.
        first = [child.action for child in root.read_children[:1]]
        defaults = (None, *first, run.case.game.actions(root.state)[0])
        return (value == self.start(root) or abs(value) == inf) and run.move in defaults

    def wrong_moves(self, runs: Sequence[Run]) -> float:
        """How many of its moves would be wrong, if it chose at random among equals."""
        choices = ((self.choice(run.log.root)[1], run.case.best_moves) for run in runs)
        return sum(len({*moves} - {*best}) / len(moves) for moves, best in choices if moves)


def _wrong_players() -> Iterator[Fault]:
    yield Fault(hints.always("highest"), lambda spot: True)
    yield Fault(hints.always("lowest"), lambda spot: False)
    yield Fault(hints.SIDES_SWAPPED, lambda spot: not spot.maximising)
    yield Fault(hints.root_always("MAX"), lambda spot: spot.ply % 2 == 0)
    yield Fault(hints.root_always("MIN"), lambda spot: spot.ply % 2 == 1)
    yield Fault(hints.root_always("MAX"), lambda spot: spot.maximising or not spot.ply)
    yield Fault(hints.root_always("MIN"), lambda spot: spot.maximising and bool(spot.ply))
    yield Fault(hints.SIDES_SWAPPED, lambda spot: spot.maximising == bool(spot.ply))
    below_the_root: list[Rule] = [
        lambda spot: spot.case.maximising,
        lambda spot: not spot.case.maximising,
        lambda spot: not spot.maximising,
        lambda spot: spot.ply % 2 == 0,
        lambda spot: spot.ply % 2 == 1,
        lambda spot: True,
        lambda spot: False,
        _flipped_in_the_loop,
    ]
    for rule in below_the_root:
        yield Fault(hints.TURN_NOT_PASSED, _below_the_root(rule))


def _flipped_in_the_loop(spot: Spot) -> bool:
    """The turn changes before every move that is tried, so every second child gets it wrong."""
    if not spot.parent:
        return spot.maximising
    rank = spot.case.game.actions(spot.parent.state).index(spot.action)
    return _flipped_in_the_loop(spot.parent) == bool(rank % 2)


def _below_the_root(rule: Rule) -> Rule:
    return lambda spot: rule(spot) if spot.ply else spot.maximising


def _wrong_viewpoints() -> Iterator[Fault]:
    yield Fault(hints.CHANGING_SIDE, score=lambda spot, s: s if spot.maximising else -s)
    yield Fault(hints.CHANGING_SIDE, score=lambda spot, s: -s if spot.maximising else s)
    yield Fault(hints.CHANGING_SIDE, score=lambda spot, s: -s if spot.ply % 2 else s)
    yield Fault(hints.CHANGING_SIDE, score=lambda spot, s: s if spot.ply % 2 else -s)
    yield Fault(hints.OTHER_SIDE, score=lambda spot, s: -s)
    yield Fault(hints.OTHER_SIDE, score=lambda spot, s: s if spot.case.maximising else -s)
    yield Fault(hints.OTHER_SIDE, score=lambda spot, s: -s if spot.case.maximising else s)
    # Negamax without its minus sign: scores for the side to move, and everyone maximises.
    yield Fault(hints.CHANGING_SIDE, lambda spot: True, lambda s, v: v if s.maximising else -v)


def _bad_start(size: Value, where: Rule) -> Fault:
    def start(spot: Spot) -> Value | None:
        return (-size if spot.maximising else size) if where(spot) else None

    return Fault(hints.bad_start(size), start=start, needs_value=size == -inf)


def _bad_starts() -> Iterator[Fault]:
    places: list[Rule] = [
        lambda spot: True,
        lambda spot: spot.maximising,
        lambda spot: not spot.maximising,
        lambda spot: not spot.ply,
        lambda spot: bool(spot.ply),
    ]
    for size in (100, 99, 10, 2, 1, 0, -1, -inf):
        yield from (_bad_start(size, where) for where in places)


def _draw_as(score: Value, *, for_mover: bool) -> Fault:
    def rescored(spot: Spot, usual: Value) -> Value:
        return usual or (-score if for_mover and not spot.maximising else score)

    return Fault(hints.ZERO_LEAF, score=rescored)


_FAULTS = [
    *_wrong_players(),
    *_wrong_viewpoints(),
    *_bad_starts(),
    *(_draw_as(score, for_mover=mover) for score in (-inf, inf, -1, 1) for mover in (True, False)),
    Fault(hints.LAST_CHILD, keeps=lambda spot: slice(-1, None)),
    Fault(hints.LAST_CHILD, keeps=lambda spot: slice(-1 if spot.ply else 0, None)),
    Fault(hints.LAST_CHILD, keeps=lambda spot: slice(0 if spot.ply else -1, None)),
]


def matching_fault(
    sample: Sequence[Run], failures: Sequence[Run], standard: Standard
) -> Diagnosis | None:
    """The first fault that gives the same answers. `sample` was not picked for failing."""
    runs, wrong = [*failures, *sample], len(list(filter(standard.flaw, sample)))
    views = [standard._replace(for_mover=for_mover) for for_mover in (False, True)]
    for view in views:
        for fault in _FAULTS:
            usable = standard.gives_value or not fault.needs_value
            if not usable or not all(fault.explains(run, view) for run in runs):
                continue
            # A fault that makes many moves tie explains any move, but would also fail often.
            if standard.gives_value or fault.wrong_moves(sample) <= 4 * wrong + 1:
                return fault.diagnosis
    return None
