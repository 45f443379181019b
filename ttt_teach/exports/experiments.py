"""Long runs that show a progress bar and end in a chart."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, product
from math import isfinite
from typing import Any

from ttt_teach.errors import InputError, brief, flag, one_of
from ttt_teach.exports.charts import chart
from ttt_teach.exports.progress import progress_bar
from ttt_teach.games.checked import as_game, ask_score, start_state
from ttt_teach.games.naming import move_name
from ttt_teach.games.protocol import MAX_DEPTH, State, Value
from ttt_teach.notation import counted, number, shortened
from ttt_teach.play.tournament import Chooser, Evaluation, RoundRobin, Standings
from ttt_teach.search.deepening import Deepening, FinishedDepth, iterative_deepening

MAX_POINTS = 1000


def _drawn(series: Mapping[str, Mapping[Any, Value]], **options: Any) -> Any:
    return chart(series, **options)._repr_mimebundle_()


class ChartedStandings(Standings):
    def _repr_mimebundle_(self, **_options: Any) -> Any:
        rows = self.rows
        points = {
            f"{place}. {shortened(name, 24)}\n{wins} won, {draws} drawn, {losses} lost": points
            for place, (name, points, wins, draws, losses) in enumerate(rows, 1)
        }
        title = f"Points from {sum(rows[0][2:]):,} games each"
        return _drawn({"points": points}, title=title, y_label="a win is 1, a draw ½", kind="bars")


def tournament(
    game: object,
    evaluations: Mapping[str, Evaluation] | None = None,
    *,
    players: Mapping[str, str | Chooser] | None = None,
    depth: int = 2,
    pairs: int = 5,
    opening: int = 2,
    seed: int | None = None,
) -> Standings:
    """Every two entrants play `pairs` openings of `opening` random plies, once from each side.

    An evaluation is a function of a state, and is searched to `depth`. A player is "easy",
    "medium", "hard", or a function of a state and a seed that gives a move.
    """
    schedule = RoundRobin(
        game, evaluations, players, depth=depth, pairs=pairs, opening=opening, seed=seed
    )
    games = []
    with progress_bar() as report:
        report(0, f"0 of {len(schedule):,} games played")
        for played in schedule:
            games.append(played)
            report(len(games) / len(schedule), f"{len(games):,} of {len(schedule):,} games played")
    return ChartedStandings(tuple(games), schedule.seed)


class Sweep(dict[str, dict[Any, Value]]):
    """{name: {x: y}}, which a notebook shows as a chart."""

    def __init__(self, series: dict[str, dict[Any, Value]], **options: Any) -> None:
        super().__init__(series)
        self._options = options

    def __repr__(self) -> str:
        # Its own, or IPython would spread the numbers over a line each.
        return repr(dict(self))

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        return _drawn(self, **self._options)


def sweep(
    measures: Mapping[str, Callable[[Any], Value]],
    xs: Iterable[Any],
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    kind: str = "lines",
    log: bool = False,
) -> Sweep:
    """Call each of `measures` with each of `xs`. The options are those of `chart`."""
    functions = list(measures.values()) if isinstance(measures, Mapping) else []
    if not functions or not all(map(callable, functions)):
        raise InputError(f"measures must be {{name: function}}, not {brief(measures)}.")
    try:
        values = list(dict.fromkeys(islice(xs, MAX_POINTS + 1)))
    except TypeError:
        raise InputError(
            f"xs must be numbers or names, such as range(1, 7), not {brief(xs)}."
        ) from None
    if not 1 <= len(values) <= MAX_POINTS:
        raise InputError(f"xs must hold 1 to {MAX_POINTS:,} values.")
    kind, log = one_of("kind", kind, ("lines", "bars")), flag("log", log)
    series: dict[str, dict[Any, Value]] = {name: {} for name in measures}
    with progress_bar() as report:
        for done, (x, name) in enumerate(product(values, measures)):
            report(done / (len(values) * len(measures)), f"{name}: {x_label or 'x'} = {x}")
            y = series[name][x] = ask_score(str(name), measures[name], x)
            if not isfinite(y) or (log and y <= 0):
                raise InputError(
                    f"{name}({brief(x)}) gave {number(y)}, which this chart cannot show."
                )
    return Sweep(series, title=title, x_label=x_label, y_label=y_label, kind=kind, log=log)


@dataclass(frozen=True, repr=False)
class ChartedDeepening(Deepening):
    _answers: tuple[str, ...] = ()  # Each row's, in words.

    def __repr__(self) -> str:
        return repr(Deepening(self.value, self.best_move, self.depth, self.exact, self.nodes))

    def _repr_mimebundle_(self, **_options: Any) -> Any:
        if not self.rows:
            return {}
        nodes = {answer: row.nodes for answer, row in zip(self._answers, self.rows, strict=True)}
        title = "Iterative deepening: the answer at each depth, and its cost"
        return _drawn({"nodes": nodes}, title=title, y_label="nodes", kind="bars", log=True)


def watch_deepening(
    game: object, seconds: float | None = None, depth: int | None = None, *, state: State = None
) -> Deepening:
    """`iterative_deepening` with a progress bar. A notebook shows the result as a chart."""
    rules = as_game(game)
    start = start_state(rules, state)

    def answer(row: FinishedDepth) -> str:
        move, value = move_name(rules, start, row.best_move), number(row.value)
        return f"depth {row.depth}: {move}, {'exactly' if row.exact else 'about'} {value}"

    def show(row: FinishedDepth) -> None:
        share = max(row.depth / (depth or MAX_DEPTH), row.seconds / seconds if seconds else 0)
        report(min(1, share), f"Finished {answer(row)} ({counted(row.nodes, 'node')})")

    with progress_bar() as report:
        report(0, "Searching")
        found = iterative_deepening(rules, seconds, depth, state=state, progress=show)
    return ChartedDeepening(**vars(found), _answers=tuple(map(answer, found.rows)))
