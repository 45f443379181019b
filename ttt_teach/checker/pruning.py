"""Judges what a search skipped, in its own move order.

Only a cutoff that every accepted convention makes is demanded. The most sparing of them is
fail-hard with α > β: an inner child comes back clamped into the window, so only a leaf can cut.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from math import inf

from ttt_teach.checker.log import Spot
from ttt_teach.checker.run import Run
from ttt_teach.games.protocol import Value

_CHANCE_HITS = 30  # So many of a cache's hits do not all come last by chance.


class Sight(Enum):
    """How much of the learner's move order can be observed."""

    FULL = 1
    INNER = 2  # It peeks at leaves before it searches them, so only inner nodes show the order.
    NONE = 3


@dataclass
class Cuts:
    """The first place, in one run, where each thing happened."""

    surplus: Spot | None = None  # A child read that every convention skips.
    fail_soft_surplus: Spot | None = None  # The same, leaving fail-hard aside.
    read_on_tie: Spot | None = None  # A child read when α = β.
    cut_on_tie: Spot | None = None  # A node left when α = β.
    cut_past_tie: Spot | None = None  # A node left when α > β.
    too_early: Spot | None = None  # A node left while α < β.


class Pruning:
    """What a function's runs, taken together, show about its pruning."""

    def __init__(self, runs: Sequence[Run], *, sees_rereads: bool, by_sign: bool) -> None:
        logs = [run.log for run in runs]
        self._by_sign = by_sign
        self._positions_read: dict[Spot, set[str]] = {}  # By root.
        # Otherwise a child that was fetched but not read came from the learner's cache.
        self._eager = any(log.eager for log in logs)
        inner = [spot for log in logs for spot in log.root.walk() if spot.first_read]
        inner = [spot for spot in inner if not spot.is_leaf]
        self._fetches_then_tests = _leaves_only_the_last_unread(inner)
        self.is_watched = any(spot.parent and spot.read_children for spot in inner)
        self.skips = any(map(self._skips_at, inner))
        if not self.is_watched or (self.skips and any(log.reread_inner for log in logs)):
            self.sight = Sight.NONE
        elif self.skips and (any(log.reread_leaf for log in logs) or self._eager > sees_rereads):
            self.sight = Sight.INNER
        else:
            self.sight = Sight.FULL
        every = list(map(self.cuts, runs)) if self.sight is not Sight.NONE else []
        self.cuts_on_ties = any(cuts.cut_on_tie for cuts in every)
        self.reads_on_ties = any(cuts.read_on_tie for cuts in every)
        # Without the leaves, only fail-soft code has cutoffs to show.
        self._fail_soft = self.sight is Sight.INNER and any(
            cuts.cut_on_tie or cuts.cut_past_tie for cuts in every
        )

    def surplus(self, run: Run) -> Spot | None:
        cuts = self.cuts(run)
        return cuts.fail_soft_surplus if self._fail_soft else cuts.surplus

    def cached(self, run: Run) -> list[Spot]:
        """Nodes that it got a value for without looking inside."""
        if not run.log.root.first_read:
            return [run.log.root] if self.is_watched else []
        answered = (child for spot in run.log.root.walk() for child in self._answered(spot))
        return [child for child in answered if not child.first_read and not child.is_leaf]

    def cuts(self, run: Run) -> Cuts:
        found = Cuts()
        self._follow(run.log.root, -inf, inf, found, certain=True)
        return found

    def _answered(self, spot: Spot) -> list[Spot]:
        if self._eager or self._fetches_then_tests:
            return spot.read_children
        fetched = (child for child in spot.children.values() if child.made or child.first_read)
        return sorted(fetched, key=lambda child: child.made or child.first_read)

    def _perhaps_cached(self, spot: Spot) -> int:
        """How many children were fetched in bulk, not read here, but read by another route."""
        unread = [child for child in spot.children.values() if child.made and not child.first_read]
        if not self._eager or not unread:
            return 0
        root = spot
        while root.parent:
            root = root.parent
        if root not in self._positions_read:
            self._positions_read[root] = {s.case.position(s.state, s.ply) for s in root.walk()}
        return sum(c.case.position(c.state, c.ply) in self._positions_read[root] for c in unread)

    def _skips_at(self, spot: Spot) -> bool:
        children = self._answered(spot)
        if len(children) + self._perhaps_cached(spot) < spot.width:
            return spot.opened or bool(children)
        # After a look at every child, to sort them, those that are skipped get one visit fewer.
        return bool(spot.parent) and len({c.entries for c in children if c.entries}) > 1

    def _follow(self, spot: Spot, alpha: Value, beta: Value, found: Cuts, certain: bool) -> None:
        """Keeps the window that a correct search would have, given the same children."""
        children, passed, passed_by_leaf, tied = self._answered(spot), False, False, False
        certain = certain and not self._perhaps_cached(spot)
        for child in children:
            if child.is_leaf and self.sight is Sight.INNER:
                certain = False  # The true window may be narrower than ours from here on.
                continue
            if child.first_read:
                found.surplus = found.surplus or (child if passed_by_leaf else None)
                found.fail_soft_surplus = found.fail_soft_surplus or (child if passed else None)
                found.read_on_tie = found.read_on_tie or (child if tied and not passed else None)
                if not child.is_leaf:
                    self._follow(child, alpha, beta, found, certain)
            value = spot.case.value(child.state, child.ply)
            if spot.maximising:
                beyond, alpha = value > beta, max(alpha, min(value, beta))
            else:
                beyond, beta = value < alpha, min(beta, max(value, alpha))
            passed |= beyond
            passed_by_leaf |= beyond and child.is_leaf
            # On a scale of the learner's own, two wins need not be equal. Two draws are.
            tied = alpha == beta and not (self._by_sign and alpha)
        if not certain or not 0 < len(children) < spot.width:
            return
        has_won = self._by_sign and (alpha == 1 if spot.maximising else beta == -1)
        if passed:
            found.cut_past_tie = found.cut_past_tie or spot
        elif tied:
            found.cut_on_tie = found.cut_on_tie or spot
        elif alpha < beta and not has_won:
            found.too_early = found.too_early or spot


def _leaves_only_the_last_unread(inner: Sequence[Spot]) -> bool:
    """True of a loop that begins by testing its window. A cache also answers earlier ones."""
    patterns = []
    for spot in inner:
        fetched = sorted((c for c in spot.children.values() if c.made), key=lambda c: c.made)
        if any(unread := [not child.first_read for child in fetched]):
            patterns.append(unread)
    return len(patterns) > _CHANCE_HITS and all(not p[0] and p == sorted(p) for p in patterns)
