"""Games in SQLite. A save is committed when it returns, and nothing is ever deleted."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from ttt_teach.classroom.limits import StoreFailed
from ttt_teach.errors import InputError
from ttt_teach.games.tictactoe import TicTacToe
from ttt_teach.play.match import Match

GameStatus: TypeAlias = Literal["waiting", "playing", "finished"]

RULES = TicTacToe()
SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"TTTc")
_IN_MEMORY = ":memory:"
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    status TEXT NOT NULL CHECK (status IN ('waiting', 'playing', 'finished')),
    version INTEGER NOT NULL,
    created_at REAL NOT NULL,
    changed_at REAL NOT NULL
);
CREATE INDEX games_by_change ON games (changed_at, status);
CREATE TABLE seats (
    game_id TEXT NOT NULL REFERENCES games,
    number INTEGER NOT NULL CHECK (number IN (1, 2)),
    name TEXT NOT NULL,
    token_hash TEXT NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
CREATE TABLE moves (
    game_id TEXT NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    cell INTEGER NOT NULL CHECK (cell BETWEEN 0 AND 8),
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;
COMMIT;
"""
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another server or program has it open",
    sqlite3.SQLITE_NOTADB: "it is not a database",
    sqlite3.SQLITE_CORRUPT: "it is damaged",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened or created there",
}


class Seat(NamedTuple):
    name: str
    token_hash: str


@dataclass(frozen=True)
class GameRecord:
    """What is kept of one game. The board and the winner follow from its moves."""

    id: str
    status: GameStatus = "waiting"
    seats: tuple[Seat, ...] = ()  # X, then O.
    moves: tuple[int, ...] = ()
    version: int = 1

    @cached_property
    def match(self) -> Match:
        match = Match(RULES)
        for cell in self.moves:
            match.play(cell)
        return match


class Store:
    def __init__(self, path: Path) -> None:
        self._database = _open_database(path)

    def close(self) -> None:
        self._database.close()

    def load(self, code: str) -> GameRecord | None:
        with self._transaction() as database:
            query = "SELECT status, version FROM games WHERE id = ?"
            if not (row := database.execute(query, (code,)).fetchone()):
                return None
            query = "SELECT name, token_hash FROM seats WHERE game_id = ? ORDER BY number"
            seats = tuple(Seat(*seat) for seat in database.execute(query, (code,)))
            query = "SELECT cell FROM moves WHERE game_id = ? ORDER BY number"
            moves = tuple(cell for (cell,) in database.execute(query, (code,)))
        status, version = row
        return GameRecord(code, status, seats, moves, version)

    def save(self, game: GameRecord) -> None:
        """Stores a game whole or not at all. Seats and moves are only ever added to."""
        with self._transaction() as database:
            database.execute(
                "INSERT INTO games VALUES (:id, :status, :version, :now, :now) ON CONFLICT (id) "
                "DO UPDATE SET status = :status, version = :version, changed_at = :now",
                {"id": game.id, "status": game.status, "version": game.version, "now": time.time()},
            )
            database.executemany(
                "INSERT INTO seats VALUES (?, ?, ?, ?) ON CONFLICT (game_id, number) DO NOTHING",
                [(game.id, number, *seat) for number, seat in enumerate(game.seats, start=1)],
            )
            database.executemany(
                "INSERT INTO moves VALUES (?, ?, ?) ON CONFLICT (game_id, number) DO NOTHING",
                [(game.id, number, cell) for number, cell in enumerate(game.moves, start=1)],
            )

    def count_unfinished(self, seconds: float) -> int:
        """Counts the unfinished games that changed in the last so many seconds."""
        query = "SELECT count(*) FROM games WHERE changed_at > ? AND status != 'finished'"
        with self._transaction() as database:
            return int(database.execute(query, (time.time() - seconds,)).fetchone()[0])

    def recent(self, seconds: float, most: int) -> list[GameRecord]:
        """The games that changed last, in the order that they were created."""
        query = (
            "SELECT id FROM (SELECT id, created_at FROM games WHERE changed_at > ? "
            "ORDER BY changed_at DESC LIMIT ?) ORDER BY created_at"
        )
        with self._transaction() as database:
            rows = database.execute(query, (time.time() - seconds, most)).fetchall()
        return [game for (code,) in rows if (game := self.load(code))]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._database:
                yield self._database
        except sqlite3.Error as error:
            logging.getLogger(__name__).error("The database failed: %s", error)
            raise StoreFailed(
                f"The server cannot use its database ({error}), so nothing was changed."
            ) from error


def _open_database(path: Path) -> sqlite3.Connection:
    """A connection that keeps every other one out until it is closed or its process dies."""
    try:
        target = _IN_MEMORY if str(path) == _IN_MEMORY else _checked_file(path)
        # Opened here but used by the server's thread, and by that one alone.
        database = sqlite3.connect(target, timeout=0, check_same_thread=False)
        try:
            _prepare(database, path)
        except BaseException:
            database.close()
            raise
    except sqlite3.Error as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise _unusable(path, _CAUSES.get(primary_code, str(error))) from None
    except OSError as error:
        raise _unusable(path, error.strerror or str(error)) from None
    return database


def _checked_file(path: Path) -> Path:
    """Finds the faults that SQLite would miss, or would call a mere I/O error."""
    if path.is_dir():
        raise _unusable(path, "it is a folder")
    if not path.parent.is_dir():
        raise _unusable(path, f"there is no folder {path.parent}")
    if any(place.exists() and not os.access(place, os.W_OK) for place in (path, path.parent)):
        raise _unusable(path, _CAUSES[sqlite3.SQLITE_READONLY])
    if path.exists() and path.stat().st_size == 1:  # SQLite would take it for an empty file.
        raise _unusable(path, _CAUSES[sqlite3.SQLITE_NOTADB])
    return path.absolute()


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    def ask(query: str) -> object:
        return database.execute(query).fetchone()[0]

    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    owner, version = ask("PRAGMA application_id"), ask("PRAGMA user_version")
    if owner == version == ask("SELECT count(*) FROM sqlite_master") == 0:
        database.executescript(_SCHEMA)
    elif owner != _APPLICATION_ID:
        raise _unusable(path, "it is another program's database")
    elif version != SCHEMA_VERSION:
        raise _unusable(
            path,
            f"its schema is version {version}, and this ttt-teach reads version {SCHEMA_VERSION}; "
            "it needs a newer ttt-teach",
        )
    elif ask("PRAGMA quick_check") != "ok":
        raise _unusable(path, _CAUSES[sqlite3.SQLITE_CORRUPT])
    database.execute("PRAGMA journal_mode = WAL")
    # A commit then survives the death of the process, without making the room wait for the disk.
    database.execute("PRAGMA synchronous = NORMAL")
    database.execute("PRAGMA foreign_keys = ON")


def _unusable(path: Path, cause: str) -> InputError:
    return InputError(
        f"Cannot keep games in {path}: {cause}. Nothing was changed. Name another file with --db."
    )
