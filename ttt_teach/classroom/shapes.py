"""The JSON that goes in and out. No shape but `Joined` has a place for a token."""

from typing import Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ttt_teach.classroom.limits import MAX_NAME_LENGTH
from ttt_teach.classroom.record import RULES, GameRecord, Status
from ttt_teach.games.lines import cells_of, winning_lines
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.play.review import Review

PlayerId: TypeAlias = Literal["player1", "player2"]
Mark: TypeAlias = Literal["X", "O", ""]

PLAYER_IDS: dict[str | None, PlayerId] = {MAX: "player1", MIN: "player2"}
_MARKS: dict[str, Mark] = {"X": "X", "O": "O", ".": ""}
_LINES = [cells_of(mask) for mask in winning_lines(RULES.rows, RULES.columns, RULES.k)]


class Shape(BaseModel):
    # Strict, or true and "1" would pass for the number 1.
    model_config = ConfigDict(strict=True, alias_generator=to_camel, populate_by_name=True)


# The ranges on what comes in are for the schema. The manager enforces them, with its own reasons.
class Newcomer(Shape):
    name: str = Field(json_schema_extra={"minLength": 1, "maxLength": MAX_NAME_LENGTH})


class Square(Shape):
    row: int = Field(json_schema_extra={"minimum": 0, "maximum": RULES.rows - 1})
    column: int = Field(json_schema_extra={"minimum": 0, "maximum": RULES.columns - 1})


def _square(cell: int) -> Square:
    return Square(row=cell // RULES.columns, column=cell % RULES.columns)


class Refused(Shape):
    detail: str = Field(description="The reason, as a sentence.")


class Joined(Shape):
    player: PlayerId
    token: str = Field(description="Keep it secret. Send it as `Authorization: Bearer`.")


class Names(Shape):
    player1: str | None
    player2: str | None


class Game(Shape):
    id: str = Field(description="The code that people type, in any letter case.")
    version: int = Field(description="1 at first, and 1 more with every change.")
    status: Status
    players: Names
    board: list[list[Mark]]
    current_player: PlayerId | None = Field(description="Null unless the game is being played.")
    winner: PlayerId | None
    winning_line: list[Square] | None
    moves: list[Square]

    @classmethod
    def of(cls, game: GameRecord) -> Self:
        match, board = game.match, RULES.board(game.match.state)
        names = [*(seat.name for seat in game.seats), None, None]
        line = next((line for line in _LINES if set(line) <= set(board.line)), None)
        return cls(
            id=game.id,
            version=game.version,
            status=game.status,
            players=Names(player1=names[0], player2=names[1]),
            board=[[_MARKS[cell] for cell in row] for row in str(board).splitlines()],
            current_player=PLAYER_IDS[match.to_move] if game.status == "playing" else None,
            winner=PLAYER_IDS.get(match.outcome),
            winning_line=[_square(cell) for cell in line] if line else None,
            moves=[_square(cell) for cell in game.moves],
        )


class GameUpdate(Shape):
    type: Literal["game_update"] = "game_update"
    data: Game


class WallState(Shape):
    type: Literal["wall"] = "wall"
    data: list[Game]


class MoveReview(Shape):
    number: int = Field(description="From 1.")
    player: PlayerId
    move: Square
    verdict: Literal["best", "mistake"]
    before: int = Field(description="The value with best play: 1 X wins, 0 a draw, -1 O wins.")
    after: int
    better: list[Square] = Field(description="The best moves, if this was not one of them.")
    text: str


class GameReview(Shape):
    moves: list[MoveReview]
    decisive: int | None = Field(description="The number of the move that settled the result.")
    summary: str

    @classmethod
    def of(cls, review: Review) -> Self:
        moves = [
            MoveReview(
                number=move.number,
                player=PLAYER_IDS[move.player],
                move=_square(move.move),
                verdict="mistake" if move.is_mistake else "best",
                before=int(move.before),
                after=int(move.after),
                better=[_square(cell) for cell in move.better],
                text=move.text,
            )
            for move in review.moves
        ]
        decisive = review.decisive.number if review.decisive else None
        return cls(moves=moves, decisive=decisive, summary=review.summary)


class RoomAddress(Shape):
    url: str = Field(description="Ends in a slash. Add `?game=CODE` for a game's join link.")
