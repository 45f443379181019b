"""The parts of one running classroom, joined up."""

from typing import Annotated, cast

from fastapi import Depends
from fastapi.requests import HTTPConnection

from ttt_teach.classroom.connections import ConnectionManager
from ttt_teach.classroom.limits import Limits
from ttt_teach.classroom.manager import GameManager
from ttt_teach.classroom.record import RULES, GameRecord
from ttt_teach.classroom.searches import Searches
from ttt_teach.classroom.shapes import Game, GameUpdate
from ttt_teach.classroom.store import Store
from ttt_teach.games.solver import Solver
from ttt_teach.play.review import Review, Reviewer

EVERY_GAME = "*"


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
    return GameUpdate(data=Game.of(game)).model_dump_json(by_alias=True)


async def _room(connection: HTTPConnection) -> Room:
    return cast(Room, connection.app.state.room)


ThisRoom = Annotated[Room, Depends(_room)]
