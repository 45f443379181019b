"""Judges what a search skipped, in its own move order.

Only a cutoff that every accepted convention makes is demanded. The most sparing of them is
fail-hard with α > β: an inner child comes back clamped into the window, so only a leaf can cut.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from math import inf

from ttt_teach.checker import mistakes
from ttt_teach.checker.mistakes import Diagnosis
from ttt_teach.checker.run import Run, WatchedNode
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

    surplus: WatchedNode | None = None  # A child read that every convention skips.
    fail_soft_surplus: WatchedNode | None = None  # The same, leaving fail-hard aside.
    read_on_tie: WatchedNode | None = None  # A child read when α = β.
    cut_on_tie: WatchedNode | None = None  # A node left when α = β.
    cut_past_tie: WatchedNode | None = None  # A node left when α > β.
    too_early: WatchedNode | None = None  # A node left while α < β.


class Pruning:
    """What a function's runs, taken together, show about its pruning."""

    def __init__(self, runs: Sequence[Run], *, sees_rereads: bool, by_sign: bool) -> None:
        self._by_sign = by_sign
        self._positions_read: dict[WatchedNode, set[str]] = {}  # By root.
        # Otherwise a child that was fetched but not read came from the learner's cache.
        self._eager = any(run.eager for run in runs)
        inner = [node for run in runs for node in run.root.walk() if node.first_read]
        inner = [node for node in inner if not node.is_leaf]
        self._fetches_then_tests = _leaves_only_the_last_unread(inner)
        self.is_watched = any(node.parent and node.read_children for node in inner)
        self.skips = any(map(self._skips_at, inner))
        peeks_at_leaves = any(run.reread_leaf for run in runs) or (self._eager and not sees_rereads)
        if not self.is_watched or (self.skips and any(run.reread_inner for run in runs)):
            self.sight = Sight.NONE
        elif self.skips and peeks_at_leaves:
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

    def surplus(self, run: Run) -> WatchedNode | None:
        cuts = self.cuts(run)
        return cuts.fail_soft_surplus if self._fail_soft else cuts.surplus

    def cached(self, run: Run) -> list[WatchedNode]:
        """Nodes that it got a value for without looking inside."""
        if not run.root.first_read:
            return [run.root] if self.is_watched else []
        answered = (child for node in run.root.walk() for child in self._answered(node))
        return [child for child in answered if not child.first_read and not child.is_leaf]

    def cuts(self, run: Run) -> Cuts:
        found = Cuts()
        self._follow(run.root, -inf, inf, found, certain=True)
        return found

    def _answered(self, node: WatchedNode) -> list[WatchedNode]:
        if self._eager or self._fetches_then_tests:
            return node.read_children
        fetched = (child for child in node.children.values() if child.made or child.first_read)
        return sorted(fetched, key=lambda child: child.made or child.first_read)

    def _perhaps_cached(self, node: WatchedNode) -> int:
        """How many children were fetched in bulk, not read here, but read by another route."""
        unread = [child for child in node.children.values() if child.made and not child.first_read]
        if not self._eager or not unread:
            return 0
        root = node
        while root.parent:
            root = root.parent
        if root not in self._positions_read:
            self._positions_read[root] = {s.position for s in root.walk()}
        return sum(c.position in self._positions_read[root] for c in unread)

    def _skips_at(self, node: WatchedNode) -> bool:
        children = self._answered(node)
        if len(children) + self._perhaps_cached(node) < node.width:
            return node.opened or bool(children)
        # After a look at every child, to sort them, those that are skipped get one visit fewer.
        return bool(node.parent) and len({c.entries for c in children if c.entries}) > 1

    def _follow(
        self, node: WatchedNode, alpha: Value, beta: Value, found: Cuts, certain: bool
    ) -> None:
        """Keeps the window that a correct search would have, given the same children."""
        children, passed, passed_by_leaf, tied = self._answered(node), False, False, False
        certain = certain and not self._perhaps_cached(node)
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
            value = child.true_value
            if node.maximising:
                beyond, alpha = value > beta, max(alpha, min(value, beta))
            else:
                beyond, beta = value < alpha, min(beta, max(value, alpha))
            passed |= beyond
            passed_by_leaf |= beyond and child.is_leaf
            # On a scale of the learner's own, two wins need not be equal. Two draws are.
            tied = alpha == beta and not (self._by_sign and alpha)
        if not certain or not 0 < len(children) < node.width:
            return
        has_won = self._by_sign and (alpha == 1 if node.maximising else beta == -1)
        if passed:
            found.cut_past_tie = found.cut_past_tie or node
        elif tied:
            found.cut_on_tie = found.cut_on_tie or node
        elif alpha < beta and not has_won:
            found.too_early = found.too_early or node


def _leaves_only_the_last_unread(inner: Sequence[WatchedNode]) -> bool:
    """Tells a loop that begins by testing its window from a cache, which may spare any move."""
    patterns = []
    for node in inner:
        fetched = sorted((c for c in node.children.values() if c.made), key=lambda c: c.made)
        if any(unread := [not child.first_read for child in fetched]):
            patterns.append(unread)
    return len(patterns) > _CHANCE_HITS and all(not p[0] and p == sorted(p) for p in patterns)


def missed_cutoff(surplus: Sequence[WatchedNode], pruning: Pruning) -> Diagnosis:
    """The kind of cutoff that a right search misses, given the first miss of each run."""
    if not pruning.skips:
        return mistakes.NO_PRUNING
    gaps = [(node.ply - 1, _bound_owner(node)) for node in surplus]
    if all(ply - owner > 1 for ply, owner in gaps):
        return mistakes.DEEP_BOUND
    return mistakes.ROOT_BOUND if all(owner == 0 for _, owner in gaps) else mistakes.TOO_LITTLE


def _bound_owner(surplus: WatchedNode) -> int:
    """The ply of the nearest ancestor whose earlier moves make `surplus` needless."""
    uncut = surplus.parent
    assert uncut

    def earlier(node: WatchedNode) -> list[float]:
        siblings = node.parent.read_children if node.parent else []
        values = (sibling.true_value for sibling in siblings[: siblings.index(node)])
        return [value if uncut.maximising else -value for value in values]

    best, below = max(earlier(surplus), default=0), uncut
    while above := below.parent:
        if above.maximising != uncut.maximising and any(value < best for value in earlier(below)):
            return above.ply
        below = above
    return 0
