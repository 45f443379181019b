"""The parts of one running classroom, joined up."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, cast

from fastapi import Depends
from fastapi.requests import HTTPConnection

from ttt_teach.classroom.limits import Limits, OverLimit
from ttt_teach.classroom.manager import GameManager
from ttt_teach.classroom.searches import Searches
from ttt_teach.classroom.store import RULES, GameRecord, Store
from ttt_teach.classroom.wire import GameState, GameUpdate
from ttt_teach.games.solver import Solver
from ttt_teach.notation import counted
from ttt_teach.play.review import Review, Reviewer

EVERY_GAME = "*"


class Outbox:
    """One socket's own queue, so that no socket ever waits for another."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._messages: deque[str] = deque()
        self._has_mail = asyncio.Event()
        self._overflowed = False

    def put(self, message: str) -> None:
        self._overflowed |= len(self._messages) >= self._limits.backlog
        if not self._overflowed:
            self._messages.append(message)
            self._has_mail.set()

    async def deliver(self, send: Callable[[str], Awaitable[None]]) -> None:
        """Returns only when the socket has proved too slow. It never skips a message."""
        with suppress(TimeoutError):
            while await self._has_mail.wait() and not self._overflowed:
                async with asyncio.timeout(self._limits.patience_seconds):
                    await send(self._messages.popleft())
                if not self._messages:
                    self._has_mail.clear()


class ConnectionManager:
    """Delivers messages to sockets, in order. It knows nothing of games."""

    def __init__(self, limits: Limits, capacity: int, kind: str) -> None:
        self._limits, self._capacity, self._kind = limits, capacity, kind
        self._topics: dict[str, set[Outbox]] = {}
        self._count = 0

    @contextmanager
    def subscription(self, topic: str) -> Iterator[Outbox]:
        if self._count >= self._capacity:
            raise OverLimit(
                f"The room is at its limit of {counted(self._capacity, self._kind)}. "
                "Try again when one has closed."
            )
        outbox = Outbox(self._limits)
        self._topics.setdefault(topic, set()).add(outbox)
        self._count += 1
        try:
            yield outbox
        finally:
            self._count -= 1
            self._topics[topic].remove(outbox)
            if not self._topics[topic]:
                del self._topics[topic]

    def publish(self, topic: str, message: str) -> None:
        for outbox in self._topics.get(topic, ()):
            outbox.put(message)


class Room:
    def __init__(self, store: Store, limits: Limits, public_url: str | None) -> None:
        self.public_url = public_url
        self.games = GameManager(store, limits, self._announce)
        self.sockets = ConnectionManager(limits, limits.sockets, "socket")
        self.walls = ConnectionManager(limits, limits.walls, "wall")
        self.searches = Searches(limits)
        # Each position is solved once, so a review never holds up play.
        self._reviewer = Reviewer(RULES, solve=Solver(RULES).value)

    def review(self, code: str) -> Review:
        return self._reviewer.review(self.games.finished(code).moves)

    def _announce(self, game: GameRecord) -> None:
        message = update_message(game)
        self.sockets.publish(game.id, message)
        self.walls.publish(EVERY_GAME, message)


def update_message(game: GameRecord) -> str:
    return GameUpdate(data=GameState.of(game)).model_dump_json(by_alias=True)


async def _room(connection: HTTPConnection) -> Room:
    return cast(Room, connection.app.state.room)


ThisRoom = Annotated[Room, Depends(_room)]
