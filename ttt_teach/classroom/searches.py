"""The stepper's frames for a position's search, drawn a page at a time as they are asked for.

Drawing a whole search takes up to a minute. Even a page holds Python's lock long enough to delay
moves, so another process draws it, and only that process makes anybody wait.
"""

import asyncio
import json
import subprocess
import sys
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import ceil
from pathlib import Path
from typing import TypeAlias

from ttt_teach.classroom.limits import Limits
from ttt_teach.classroom.refusals import Malformed, OverLimit, SearchFailed
from ttt_teach.errors import brief

Key: TypeAlias = tuple[int, int | None]  # A state, and a page's number or None for the header.


class Searches:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._kept: OrderedDict[Key, bytes] = OrderedDict()
        self._awaited: dict[Key, asyncio.Task[bytes]] = {}
        self._thread = ThreadPoolExecutor(1, "ttt-teach searches")
        self._worker: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    async def header(self, state: int) -> bytes:
        return await self._part((state, None))

    async def page(self, state: int, number: int) -> bytes:
        header = json.loads(await self.header(state))
        last = ceil(header["steps"] / header["pageSize"]) - 1
        if not 0 <= number <= last:
            raise Malformed(f"This search has pages 0 to {last}, not {brief(number)}.")
        return await self._part((state, number))

    def close(self) -> None:
        """Whoever is waiting is refused."""
        self._is_closed = True
        if worker := self._worker:
            worker.kill()
        self._thread.submit(self._end_worker).result()

    async def _part(self, key: Key) -> bytes:
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        if key not in self._awaited:
            if len(self._awaited) >= self._limits.search_queue:
                raise OverLimit("Too many searches are being drawn. Try again in a moment.")
            self._awaited[key] = asyncio.create_task(self._draw(key))
        # Others may be waiting for the same part.
        return await asyncio.shield(self._awaited[key])

    async def _draw(self, key: Key) -> bytes:
        try:
            part = await asyncio.wrap_future(self._thread.submit(self._ask_worker, key))
        finally:
            del self._awaited[key]
        self._kept[key] = part
        if len(self._kept) > self._limits.search_pages:
            self._kept.popitem(last=False)
        return part

    def _ask_worker(self, key: Key) -> bytes:
        for _ in range(2):  # A worker that has died is replaced.
            if self._is_closed:
                break
            with suppress(OSError):
                worker = self._worker = self._worker or _start_worker()
                assert worker.stdin and worker.stdout
                worker.stdin.write(f"{json.dumps(key)}\n".encode())
                worker.stdin.flush()
                if (line := worker.stdout.readline()).endswith(b"\n"):
                    return line
            self._end_worker()
        raise SearchFailed("The server could not draw this search. Try again in a moment.")

    def _end_worker(self) -> None:
        if worker := self._worker:
            self._worker = None
            with suppress(OSError), worker:
                worker.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    # Not multiprocessing, which would run the script that made a LocalServer a second time.
    return subprocess.Popen(
        [sys.executable, "-m", "ttt_teach.classroom.search_worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],  # So that no file of the user's is taken for a module.
    )
