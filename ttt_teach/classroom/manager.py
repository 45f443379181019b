"""Who may do what to a game, and when. It knows nothing of HTTP or sockets."""

import hashlib
import hmac
import secrets
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ttt_teach.classroom.limits import (
    MAX_NAME_LENGTH,
    MIN_KEY_LENGTH,
    AgainstTheRules,
    Limits,
    Malformed,
    NoSuchGame,
    NotAPlayer,
    OverLimit,
)
from ttt_teach.classroom.store import RULES, GameRecord, Seat, Store
from ttt_teach.errors import InputError, brief
from ttt_teach.games.protocol import MAX, MIN, Player, opponent
from ttt_teach.notation import counted

# No look-alikes (0 O, 1 I L, 2 Z, 5 S, 6 G, 8 B, U V), and no vowels to spell words with.
CODE_LETTERS = "CDFHJKMNPQRTWXY3479"
CODE_LENGTH = 5
_SIDES: tuple[Player, Player] = (MAX, MIN)
# These would turn round the text that follows a name on someone else's screen.
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


class GameManager:
    """Every method loads, checks, stores and announces without once yielding to the event loop.

    That is what settles races: the second of two requests sees all that the first one did.
    """

    def __init__(self, store: Store, limits: Limits, announce: Callable[[GameRecord], None]):
        self._store, self._limits, self._announce = store, limits, announce

    def create(self) -> GameRecord:
        if self._store.count_unfinished(self._limits.recent_seconds) >= self._limits.games:
            raise OverLimit(
                f"The room is at its limit of {counted(self._limits.games, 'open game')}. "
                "Join one of them, or wait for one to finish."
            )
        while True:
            code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
            if self._store.load(code) is None:
                return self._commit(GameRecord(code))

    def find(self, code: str) -> GameRecord:
        game = self._store.load(code.strip().upper())
        if game is None:
            raise NoSuchGame(f"No game has the code {brief(code)}.")
        return game

    def recent(self) -> list[GameRecord]:
        return self._store.recent(self._limits.recent_seconds, self._limits.wall_games)

    def join(self, code: str, name: str, key: str | None = None) -> tuple[Player, str]:
        """The side given to the newcomer, and the token that proves it.

        Joining again with the same secret `key` gives the same seat, in case a reply was lost.
        """
        game, name = self.find(code), _checked_name(name)
        token = secrets.token_urlsafe(32) if key is None else _token_for(key, game.id)
        if side := _side_with(game, token):
            return side, token
        if len(game.seats) == len(_SIDES):
            raise AgainstTheRules("The game is full: it already has two players.")
        seats = (*game.seats, Seat(name, _hashed(token)))
        self._change(game, seats=seats)
        return _SIDES[len(game.seats)], token

    def side_of(self, code: str, token: str | None) -> Player:
        game = self.find(code)
        if not token:
            raise NotAPlayer("Only a player can do that. Send the token that joining gave you.")
        if side := _side_with(game, token):
            return side
        raise NotAPlayer("That token does not belong to a player of this game.")

    def start(self, code: str) -> GameRecord:
        game = self.find(code)
        if game.status == "finished":
            raise AgainstTheRules("The game is over.")
        if game.status == "playing":
            raise AgainstTheRules("The game has already started.")
        if len(game.seats) < len(_SIDES):
            raise AgainstTheRules("The game cannot start until a second player joins.")
        return self._change(game, status="playing")

    def move(self, code: str, side: Player, row: int, column: int) -> GameRecord:
        game = self.find(code)
        if not (0 <= row < RULES.rows and 0 <= column < RULES.columns):
            raise Malformed(
                f"Row {brief(row)}, column {brief(column)} is off the board: "
                f"both run from 0 to {RULES.rows - 1}."
            )
        if game.status == "waiting":
            raise AgainstTheRules("The game has not started.")
        match = game.match
        if match.to_move == opponent(side):
            raise AgainstTheRules(f"It is not your turn: {RULES.sides[opponent(side)]} is to move.")
        try:
            match.play(row * RULES.columns + column)
        except InputError as error:
            raise AgainstTheRules(str(error)) from None
        status = "finished" if match.outcome else "playing"
        return self._change(game, status=status, moves=tuple(match.moves))

    def finished(self, code: str) -> GameRecord:
        """A game that may be reviewed."""
        game = self.find(code)
        if game.status != "finished":
            raise AgainstTheRules("The review opens when the game is over: it would give hints.")
        return game

    def _change(self, game: GameRecord, **changes: Any) -> GameRecord:
        return self._commit(replace(game, version=game.version + 1, **changes))

    def _commit(self, game: GameRecord) -> GameRecord:
        self._store.save(game)
        self._announce(game)
        return game


def _side_with(game: GameRecord, token: str) -> Player | None:
    for side, seat in zip(_SIDES, game.seats, strict=False):
        if secrets.compare_digest(seat.token_hash, _hashed(token)):
            return side
    return None


def _token_for(key: str, code: str) -> str:
    if len(key) < MIN_KEY_LENGTH:
        raise Malformed(
            f"A key is as secret as a token, so it needs {MIN_KEY_LENGTH} random characters "
            f"or more, not {len(key)}."
        )
    return hmac.new(key.encode(errors="replace"), code.encode(), "sha256").hexdigest()


def _hashed(token: str) -> str:
    # A token is 256 random bits, so a salt or a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _checked_name(name: str) -> str:
    name = name.strip()
    if len(name) > MAX_NAME_LENGTH:
        raise Malformed(f"A name has at most {MAX_NAME_LENGTH} characters, not {len(name):,}.")
    for letter in name:
        breaks_text = unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        if breaks_text or unicodedata.bidirectional(letter) in _DIRECTION_CONTROLS:
            raise Malformed(f"A name cannot hold the control character U+{ord(letter):04X}.")
    if all(unicodedata.category(letter) in ("Cf", "Zs", "Mn") for letter in name):
        raise Malformed("A name needs at least one visible character.")
    return name
