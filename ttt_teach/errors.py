"""The error for bad input, and the argument checks that raise it."""

import operator
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from secrets import randbelow
from typing import Any


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the place."""


@contextmanager
def happening_at(place: str) -> Iterator[None]:
    """Puts `place` before the message of an InputError, which keeps its class and its cause."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def brief(thing: object) -> str:
    """A repr short enough to quote in a message, however large the thing is."""
    try:
        return reprlib.repr(thing)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"


def whole_number(name: str, value: Any, low: int, high: int | None = None) -> int:
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not is_whole or value < low or (high is not None and value > high):
        span = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a whole number {span}, not {brief(value)}.")
    return operator.index(value)


def flag(name: str, value: object) -> bool:
    # Text such as "False" is truthy, and would silently switch a convention on.
    if value not in (True, False):
        raise InputError(f"{name} must be True or False, not {brief(value)}.")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """The choice that `value` spells, in any letter case."""
    for choice in choices:
        if isinstance(value, str) and value.strip().lower() == choice.lower():
            return choice
    *others, last = map(repr, choices)
    listed = f"{', '.join(others)} or {last}" if others else last
    raise InputError(f"{name} must be {listed}, not {brief(value)}.")


def as_seed(seed: object) -> int:
    """`seed`, or for None a fresh one that is short enough to write down."""
    return randbelow(10**9) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)
