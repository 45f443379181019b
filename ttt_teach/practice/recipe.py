"""What a generated tree must be like, checked for contradictions before any is tried."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Self, TypeAlias

from ttt_teach.errors import InputError, brief, flag, one_of, whole_number
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.notation import counted, listed
from ttt_teach.practice.rules import Rules

Span: TypeAlias = tuple[int, int]  # Both ends included.
MOST_LEAVES = 256


@dataclass(frozen=True)
class Recipe:
    """The fields are `random_tree`'s constraints. None leaves a matter open."""

    rules: Rules
    depth: int = 3
    branching: int | Span | None = None
    ragged: bool = False
    root: str = MAX
    cutoffs: int | Span | None = None
    deep_cutoff: bool | None = None
    ties: bool | None = False
    single_best_move: bool | None = True

    @classmethod
    def of(cls, rules: Rules, constraints: dict[str, Any]) -> Self:
        names = [field.name for field in fields(cls)[1:]]
        for name in constraints:
            if name not in names:
                raise InputError(
                    f"There is no option {brief(name)}. A tree's constraints are {listed(names)}."
                )
        return cls(rules, **constraints)

    def __post_init__(self) -> None:
        tidy: dict[str, object] = {
            "depth": whole_number("depth", self.depth, 2, 8),
            "branching": _number_or_span("branching", self.branching, 2),
            "ragged": flag("ragged", self.ragged),
            "root": one_of("root", self.root, (MAX, MIN)),
            "cutoffs": _number_or_span("cutoffs", self.cutoffs, 0),
        }
        for name in "deep_cutoff", "ties", "single_best_move":
            tidy[name] = None if getattr(self, name) is None else flag(name, getattr(self, name))
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        if contradiction := self._contradiction():
            raise InputError(contradiction)

    @property
    def children(self) -> Span:
        return _span(self.branching, (2, 3 if self.depth <= 3 else 2))

    @property
    def cutoff_span(self) -> Span:
        return _span(self.cutoffs, (1, MOST_LEAVES))

    def call(self, seed: int, mode: str) -> str:
        """The code that opens this seed's problem."""
        options = [f"seed={seed}", *([] if mode == "guided" else [f"mode={mode!r}"])]
        for holder, own in (self.rules, fields(Rules)), (self, fields(self)[1:]):
            given = ((field, getattr(holder, field.name)) for field in own)
            options += [f"{f.name}={value!r}" for f, value in given if value != f.default]
        return f"Practice({', '.join(options)})".replace("'", '"')

    def _contradiction(self) -> str | None:
        widest, (fewest, most) = self.children[1], self.cutoff_span
        shape = f"A tree of depth {self.depth} with up to {brief(widest)} children a node"
        if widest**self.depth > MOST_LEAVES:
            return f"{shape} can pass the limit of {MOST_LEAVES} leaves. Lower depth or branching."
        if fewest > (ceiling := _most_cutoffs(self.depth, widest, False, False)):
            return (
                f"{shape} cannot have more than {counted(ceiling, 'cutoff')}, so not "
                f"{brief(fewest)}. Ask for fewer, or raise depth or branching."
            )
        if self.deep_cutoff and self.depth < 4:
            return (
                "A deep cutoff needs a depth of at least 4: its bound is set three plies above "
                f"the node that is cut short. The depth is {self.depth}."
            )
        if self.deep_cutoff and most == 0:
            return "A deep cutoff is a cutoff, so cutoffs cannot be 0."
        if self.ties and self.rules.prune_on_tie and most == 0:
            return "A tie causes a cutoff when the rule is α ≥ β, so cutoffs cannot be 0."
        if self.single_best_move is False and self.ties is False:
            return "Two best moves need two equal leaves, so ties must be allowed."
        return None


def _number_or_span(name: str, given: object, least: int) -> int | Span | None:
    if not isinstance(given, list | tuple):
        return None if given is None else whole_number(name, given, least)
    if len(given) != 2:
        raise InputError(f"{name} must be a number or a pair (fewest, most), not {brief(given)}.")
    low = whole_number(name, given[0], least)
    return low, whole_number(f"The upper end of {name}", given[1], low)


def _span(given: int | Span | None, default: Span) -> Span:
    return (given, given) if isinstance(given, int) else given or default


@cache
def _most_cutoffs(depth: int, children: int, can_cut: bool, has_own_bound: bool) -> int:
    """A ceiling. A node can cut only once an opponent above it has a bound."""
    if depth == 0:
        return 0
    first = _most_cutoffs(depth - 1, children, has_own_bound, can_cut)
    later = _most_cutoffs(depth - 1, children, True, can_cut)
    return first + (children - 2) * later + max(later, can_cut)
