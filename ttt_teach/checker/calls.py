"""Sees the learner's own calls on the objects passed in, for the one run that is shown."""

import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ttt_teach.checker.code_lines import Place, is_learners
from ttt_teach.checker.log import Log, Spot
from ttt_teach.checker.signature import role_of
from ttt_teach.checker.spy_lists import plain
from ttt_teach.games.protocol import Value
from ttt_teach.games.values import as_score


def value_in(returned: Any) -> Value | None:
    """The number that was returned, alone or as the only one in a pair."""
    parts = returned if isinstance(returned, tuple | list) and len(returned) == 2 else [returned]
    numbers = [score for part in parts if (score := as_score(part)) is not None]
    return numbers[0] if len(numbers) == 1 else None


@contextmanager
def noting_calls(log: Log, find: Callable[[Any], Spot | None]) -> Iterator[None]:
    """Notes on each node the window it was called with and what came back."""
    running: dict[FrameType, Spot] = {}

    def note(frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if event == "call" and is_learners(code) and not code.co_name.startswith("<"):
            names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
            arguments = {role_of(name) or name: frame.f_locals.get(name) for name in names}
            # A leaf that has become α, or a best value, is no longer a node.
            window = [as_score(plain(arguments.pop(role, None))) for role in ("alpha", "beta")]
            if spot := next(filter(None, map(find, arguments.values())), None):
                running[frame] = spot
                log.call(spot)
                if None not in window:
                    spot.window = spot.window or (window[0], window[1])
        elif event == "return" and (spot := running.pop(frame, None)):
            # An exception that unwinds a call also counts as a return, of None.
            if not dis.opname[code.co_code[frame.f_lasti]].startswith("RETURN"):
                return
            result = plain(result)
            if value_in(result) is not None or (result is None and not spot.returned):
                spot.returned = result, Place(code, frame.f_lineno)

    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)
    _count_answers_from_memory(log)


def _count_answers_from_memory(log: Log) -> None:
    """A node was visited if the search itself, not a helper, gave a value for it unread."""
    spots = list(log.root.walk())
    searches = {spot.returned[1].code for spot in spots if spot.returned and spot.read_children}
    for child in (child for spot in spots for child in spot.children.values()):
        if not child.first_read and child.returned and child.returned[1].code in searches:
            child.first_read = child.called
