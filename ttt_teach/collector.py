"""Python's garbage collector, held back while a large structure is being built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Its passes over a growing heap take up to half the time, and free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # Counts all that is new as old, without such a pass.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
