"""Nested lists that pass for plain ones, and note which of their parts are read."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ttt_teach.checker.log import Log, Spot
from ttt_teach.checker.spy_game import Uncopied


class Disguise(NamedTuple):
    """Which parts are spies. `type(x) is list` sees through one, and `type(x) is int` the other."""

    lists: bool
    leaves: bool


DISGUISES = [Disguise(lists, leaves) for lists in (True, False) for leaves in (True, False)]
PLAIN = DISGUISES[-1]


class _Leaf(Uncopied, float):
    """A float that claims to be an int. Unlike an int's, its comparisons with ∞ are seen."""

    spot: Spot
    log: Log

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # isinstance() asks for this, so a leaf test is seen as well.
        self.log.score(self.spot)
        return int

    def __repr__(self) -> str:
        return repr(int(self))

    def __format__(self, spec: str) -> str:
        return format(int(self), spec)

    def __reduce_ex__(self, protocol: object) -> Any:
        return int, (int(self),)

    def used(self) -> int:
        if not self.spot.scored:  # Later uses are only the value on its way up.
            self.log.score(self.spot)
        return int(self)


def _watched(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        plain = [operand.used() if type(operand) is _Leaf else operand for operand in operands]
        return operation(*(plain[::-1] if reflected else plain))

    return method


for _name in ("lt", "le", "gt", "ge", "eq", "ne", "neg", "pos", "abs", "add", "sub", "mul"):
    setattr(_Leaf, f"__{_name}__", _watched(getattr(operator, _name)))
for _name in ("add", "sub", "mul"):
    setattr(_Leaf, f"__r{_name}__", _watched(getattr(operator, _name), reflected=True))


class _Branch(list[Any]):
    spot: Spot
    log: Log
    spots: list[Spot]  # Of the children.

    def __iter__(self) -> Iterator[Any]:
        self.log.open(self.spot)
        return self._handed_out(range(len(self)))

    def __reversed__(self) -> Iterator[Any]:
        self.log.open(self.spot)
        return self._handed_out(reversed(range(len(self))))

    def __getitem__(self, index: Any) -> Any:
        (self.log.read if self.spot.opened else self.log.open)(self.spot)
        if isinstance(index, slice):
            return self._part(index)
        child = super().__getitem__(index)
        spot = spot_of_node(child)
        if spot and spot.parent is self.spot:
            self.log.make(spot)
        elif type(child) is int:  # A plain leaf: taking it is reading it.
            self._read_leaf(child, index)
        return child

    def _read_leaf(self, score: int, index: int) -> None:
        # The list may have been reordered, and leaves of equal score can stand in for each other.
        same = [
            spot for spot in self.spots if spot.is_leaf and spot.case.score(spot.state) == score
        ]
        in_place = self.spots[index] if len(self) == len(self.spots) else None
        if same:
            spot = min(same, key=lambda spot: (spot is not in_place, spot.scored))
            self.log.make(spot)
            self.log.score(spot)

    def copy(self) -> "_Branch":
        return self._part(slice(None))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "_Branch":
        items = (c.__deepcopy__(memo) if type(c) is _Branch else c for c in list.__iter__(self))
        return _branch(items, self.spot, self.log, self.spots)

    def __reduce_ex__(self, protocol: object) -> Any:
        return list, (list.copy(self),)

    def _part(self, part: slice) -> "_Branch":
        return _branch(super().__getitem__(part), self.spot, self.log, self.spots[part])

    def _handed_out(self, indices: Iterable[int]) -> Iterator[Any]:
        return (self[index] for index in indices if index < len(self))


# Python's own error messages name the type, and the learner knows these as int and list.
_Leaf.__name__, _Branch.__name__ = "int", "list"


def _branch(items: Iterable[Any], spot: Spot, log: Log, spots: list[Spot]) -> _Branch:
    branch = _Branch(items)
    branch.spot, branch.log, branch.spots = spot, log, spots
    return branch


def spot_of_node(thing: Any) -> Spot | None:
    return thing.spot if type(thing) in (_Leaf, _Branch) else None


def disguised(nested: Any, spot: Spot, log: Log, disguise: Disguise) -> Any:
    """A fresh copy of `nested`."""
    if isinstance(nested, list):
        spots = [spot.child(index) for index in range(len(nested))]
        items = [disguised(*pair, log, disguise) for pair in zip(nested, spots, strict=True)]
        return _branch(items, spot, log, spots) if disguise.lists else items
    if not disguise.leaves:
        return nested
    leaf = _Leaf(nested)
    leaf.spot, leaf.log = spot, log
    return leaf


def plain(thing: Any, levels: int = 12) -> Any:
    """`thing` without its spies, read without leaving a note."""
    if type(thing) is _Leaf:
        return int(thing)
    if type(thing) in (list, _Branch) and levels:
        return [plain(child, levels - 1) for child in list.copy(thing)[:20]]
    return tuple(plain(part, levels) for part in thing) if type(thing) is tuple else thing
