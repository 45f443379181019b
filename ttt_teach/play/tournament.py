"""A round robin of seeded games, in pairs that share an opening and swap sides."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple, TypeAlias, TypeVar

from ttt_teach.errors import InputError, as_seed, brief, happening_at, one_of, whole_number
from ttt_teach.games.checked import as_game, ask
from ttt_teach.games.protocol import CHANCE, MAX, MAX_DEPTH, Action, Game, State, Value
from ttt_teach.games.quoting import quoted
from ttt_teach.games.values import drawn_rank
from ttt_teach.games.variants import with_evaluation
from ttt_teach.games.wrappers import Reordered
from ttt_teach.notation import number
from ttt_teach.play.opponents import LEVELS, decide
from ttt_teach.search.conventions import usual_search

MAX_ENTRANTS = 12
MAX_PAIRS = 1000
MAX_MOVES = 2000
_TRIES = 30  # For each opening, to find one that is new.

T = TypeVar("T")
Evaluation: TypeAlias = Callable[[State], Value]
Chooser: TypeAlias = Callable[[State, int], Action]  # Given a state and a seed.


class Played(NamedTuple):
    max_player: str
    min_player: str
    moves: tuple[Action, ...]  # The opening included.
    score: Value  # From MAX's side.


class Standing(NamedTuple):
    name: str
    points: float
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True, repr=False)
class Standings:
    games: tuple[Played, ...]
    seed: int

    @property
    def rows(self) -> list[Standing]:
        """Best first. A win is a point, and a draw half of one."""
        scores: dict[str, list[Value]] = {}
        for game in self.games:
            scores.setdefault(game.max_player, []).append(game.score)
            scores.setdefault(game.min_player, []).append(-game.score)
        rows = []
        for name, own in scores.items():
            wins, draws = sum(score > 0 for score in own), own.count(0)
            rows.append(Standing(name, wins + draws / 2, wins, draws, len(own) - wins - draws))
        return sorted(rows, key=lambda row: -row.points)

    def __repr__(self) -> str:
        points = ", ".join(f"{row.name} {number(row.points)}" for row in self.rows)
        return f"<Standings after {len(self.games):,} games, seed {self.seed}: {points}>"


class RoundRobin:
    """Checks its arguments at once, and plays a game each time it is iterated."""

    def __init__(
        self,
        game: object,
        evaluations: Mapping[str, Evaluation] | None,
        players: Mapping[str, str | Chooser] | None,
        *,
        depth: int,
        pairs: int,
        opening: int,
        seed: int | None,
    ) -> None:
        self._game, self.seed = as_game(game), as_seed(seed)
        if self._game.is_terminal(self._game.initial):
            raise InputError("The game is already over, so there is nothing to play.")
        self._depth = whole_number("depth", depth, 1, MAX_DEPTH)
        self._choosers = self._entrants(
            _named("evaluations", evaluations), _named("players", players)
        )
        pairs = whole_number("pairs", pairs, 1, MAX_PAIRS)
        self._openings = self._draw_openings(pairs, whole_number("opening", opening, 0, MAX_DEPTH))

    def __len__(self) -> int:
        return len(self._choosers) * (len(self._choosers) - 1) * len(self._openings)

    def __iter__(self) -> Iterator[Played]:
        for one, other in combinations(self._choosers, 2):
            for pair, opening in enumerate(self._openings):
                for names in (one, other), (other, one):
                    # Not seeded by who plays: a new entrant must not change the others' games.
                    yield self._play(*names, opening, Random(f"{self.seed} game {pair}"))

    def _entrants(
        self, evaluations: Mapping[str, Evaluation], players: Mapping[str, str | Chooser]
    ) -> dict[str, Chooser]:
        choosers: dict[str, Chooser] = {}
        for name, function in evaluations.items():
            if not callable(function):
                raise InputError(
                    f"The evaluation {name!r} must be a function of a state, not "
                    f"{brief(function)}. A level such as 'easy' belongs in players=."
                )
            choosers[name] = partial(_searched, with_evaluation(self._game, function), self._depth)
        for name, player in players.items():
            if name in choosers:
                raise InputError(f"{name!r} names both an evaluation and a player.")
            if callable(player):
                choosers[name] = partial(ask, self._game, "player", player)
            else:
                level = one_of(f"The player {name!r}, unless a function,", player, LEVELS)
                choosers[name] = partial(_at_level, self._game, level)
        if not 2 <= len(choosers) <= MAX_ENTRANTS:
            raise InputError(
                f"A tournament takes 2 to {MAX_ENTRANTS} entrants, not {len(choosers)}."
            )
        return choosers

    def _draw_openings(self, count: int, plies: int) -> list[tuple[Action, ...]]:
        """Random lines that leave the game unfinished, to different positions where possible."""
        game, dice, seen = self._game, Random(f"{self.seed} openings"), set[State]()
        openings = []
        for _ in range(count):
            for _ in range(_TRIES):
                state, moves = game.initial, list[Action]()
                while len(moves) < plies:
                    move = _random_move(game, state, dice)
                    if game.is_terminal(after := game.result(state, move)):
                        break
                    state, moves = after, [*moves, move]
                if len(moves) == plies and state not in seen:
                    break
            seen.add(state)
            openings.append(tuple(moves))
        return openings

    def _play(self, first: str, second: str, opening: Sequence[Action], dice: Random) -> Played:
        game, state, moves = self._game, self._game.initial, list[Action]()
        while not game.is_terminal(state):
            if len(moves) == MAX_MOVES:
                raise InputError(
                    f"{first!r} against {second!r} went on for more than {MAX_MOVES:,} moves. "
                    "Check that the game ends (is_terminal)."
                )
            if len(moves) < len(opening):
                move = opening[len(moves)]
            elif (player := game.to_move(state)) == CHANCE:
                move = _random_move(game, state, dice)
            else:
                move = self._move(first if player == MAX else second, state, dice)
            state = game.result(state, move)
            moves.append(move)
        return Played(first, second, tuple(moves), game.utility(state))

    def _move(self, name: str, state: State, dice: Random) -> Action:
        with happening_at(f"{name!r} could not move"):
            move = self._choosers[name](state, int(dice.random() * 2**32))
        if move not in (legal := list(self._game.actions(state))):
            fault = f"{name!r} chose {brief(move)}, but the moves are {brief(legal)}."
            raise InputError(fault + quoted(self._game, state).caption)
        return legal[legal.index(move)]


def _named(argument: str, entrants: Mapping[str, T] | None) -> Mapping[str, T]:
    if entrants is None:
        return {}
    if not isinstance(entrants, Mapping) or not all(isinstance(name, str) for name in entrants):
        raise InputError(f"{argument} must be a dict with names as keys, not {brief(entrants)}.")
    return entrants


def _searched(game: Game, depth: int, state: State, seed: int) -> Action:
    """The best move at `depth`. The seed picks among equals."""
    dice = Random(seed)
    shuffled = sorted(game.actions(state), key=lambda _: dice.random())
    varied = Reordered(game, lambda at, moves: shuffled if at == state else moves, "")
    return usual_search(varied, state=state, depth=depth).best_move


def _at_level(game: Game, level: str, state: State, seed: int) -> Action:
    return decide(game, state, level, Random(seed)).move


def _random_move(game: Game, state: State, dice: Random) -> Action:
    return game.actions(state)[drawn_rank(game, state, dice.random())]
