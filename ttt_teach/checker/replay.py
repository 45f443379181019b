"""A learner's run as a Trace, and a correct search of the same case in the same order."""

from collections.abc import Callable, Sequence
from math import inf

from ttt_teach.checker.calls import value_in
from ttt_teach.checker.code_lines import Listing
from ttt_teach.checker.log import Spot
from ttt_teach.checker.run import Run, Standard
from ttt_teach.errors import brief
from ttt_teach.games.protocol import Action, Game, State, Value
from ttt_teach.games.wrappers import Reordered
from ttt_teach.notation import counted, number
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.minimax import minimax
from ttt_teach.trace import sentences
from ttt_teach.trace.recording import MAX_NODES, SearchSetup
from ttt_teach.trace.replay import Bound, Marks, Replay, Step, Variables, Visit
from ttt_teach.trace.trace import Trace


def in_learners_order(run: Run) -> Game:
    """The case's game, with the moves that were read first, in the order that they were."""
    game, orders = run.case.shown, dict[State, list[int]]()
    for spot in run.log.root.walk():
        orders.setdefault(spot.state, [child.action for child in spot.read_children])

    def order(state: State, actions: Sequence[Action]) -> Sequence[Action]:
        read = orders.get(state, [])
        return read + [action for action in actions if action not in read]

    if all(order(state, game.actions(state)) == list(game.actions(state)) for state in orders):
        return game
    return Reordered(game, order, "moves in your function's order")


def reference_trace(run: Run, prune_on_tie: bool | None) -> Trace:
    """Alpha-beta with that tie rule, or minimax for None."""
    game, depth = in_learners_order(run), run.case.limit
    if prune_on_tie is None:
        return minimax(game, depth=depth)
    return alphabeta(game, depth=depth, prune_on_tie=prune_on_tie)


def parting_steps(trace: Trace, reference: Trace) -> tuple[int, int]:
    """The step of each at the first visit that differs, else the first wrong value or the end."""
    wrong = []
    for theirs, ours in zip(trace, reference, strict=False):
        if _place(theirs) != _place(ours):
            return theirs.index, ours.index
        visit = theirs.visit
        bound = visit.bound if theirs.index == visit.last_step else None
        if bound is Bound.UNSEEN or (bound is Bound.UNKNOWN and visit.value != ours.visit.value):
            wrong.append(theirs.index)
    return (wrong[0], wrong[0]) if wrong else (len(trace) - 1, len(reference) - 1)


def _place(step: Step) -> tuple[str, list[Action]]:
    return step.kind, [visit.action for visit in step.visit.path[1:]]


def learner_trace(run: Run, standard: Standard) -> Trace | None:
    """None if the function was not seen to read anything."""
    if not run.log.root.first_read:
        return None
    deepest = max(spot.ply for spot in run.log.root.walk())  # It may have gone past the limit.
    depth = run.case.limit and max(run.case.limit, deepest)
    setup = SearchSetup(in_learners_order(run), None, depth, MAX_NODES)
    return Trace(setup, Observed(run, standard, setup))


class Observed(Replay):
    """Reads a recording that was filled from a log.

    A node holds what its call was seen to return. Where that was not seen it holds the best of
    what was read below it, and its label is in brackets, as is a returned number that is wrong.
    """

    name = "Your search"
    conventions = ("as observed",)
    is_trusted = False

    def __init__(self, run: Run, standard: Standard, setup: SearchSetup) -> None:
        self._run, self._recording = run, setup.recording
        spots = list(run.log.root.walk())
        self._standard, self._is_turned = standard, _viewpoint(spots)
        self._spots: list[Spot] = []  # By row.
        self._record(run.log.root)
        places = [spot.place for spot in spots] + [s.returned[1] for s in spots if s.returned]
        self._listing = Listing(place.code for place in places if place)
        self.source = self._listing.lines

    def _record(self, spot: Spot) -> Value:
        recording, first = self._recording, len(self._spots)
        below = [self._record(child) for child in spot.read_children]
        if below:
            recording.inner_rows.append(len(self._spots))
            recording.first_rows.append(first)
            # A search that an exception ended has not chosen to skip anything.
            if len(below) < spot.width and not self._was_interrupted(spot):
                recording.cut_rows.append(len(self._spots))
        value = self._returned(spot)
        if value is None:
            best = max if spot.maximising else min
            value = best(below) if below else spot.case.score(spot.state)
        self._spots.append(spot)
        recording.values.append(value)
        return value

    def _was_interrupted(self, spot: Spot) -> bool:
        return self._run.error is not None and spot in self._run.log.trail and not spot.returned

    def _returned(self, spot: Spot) -> Value | None:
        """From MAX's side."""
        if not spot.parent and self._run.value is not None:
            return self._standard.as_given(spot.case, self._run.value)
        value = _seen_value(spot)
        return -value if value and self._is_turned(spot) else value

    def actions(self, visit: Visit) -> Sequence[Action]:
        read = [child.action for child in self._spots[visit.row].read_children]
        return read + [action for action in visit.game.actions(visit.state) if action not in read]

    def window(self, visit: Visit) -> tuple[Value, Value]:
        return -inf, inf

    def progress(self, visit: Visit) -> list[Variables]:
        history = super().progress(visit)
        history[-1] = history[-1]._replace(best_rank=self._chosen_rank(visit))
        return history

    def _chosen_rank(self, visit: Visit) -> int | None:
        """The child that the function's answer came from, which need not be the best."""
        if self._was_interrupted(self._spots[visit.row]):
            return None
        if not visit.parent and self._run.move in visit.actions[: len(visit.child_rows)]:
            return visit.actions.index(self._run.move)
        values = [self._recording.values[row] for row in visit.child_rows]
        return values.index(visit.value) if visit.value in values else None

    def so_far(self, visit: Visit, answered: int) -> str:
        return ""  # The function's own variables are not observed.

    def bound(self, visit: Visit) -> Bound:
        spot = self._spots[visit.row]
        true = spot.case.value(spot.state, spot.ply)
        if self._returned(spot) is None and not (spot.is_leaf and spot.scored):
            is_unseen = self._was_interrupted(spot) or any(map(_is_blank, spot.walk()))
            return Bound.UNSEEN if is_unseen else Bound.UNKNOWN
        if visit.cutoffs and visit.parent:
            alpha, beta = spot.window or (-inf, inf)
            if self._is_turned(spot):
                alpha, beta = -beta, -alpha
            cut_here = bool(visit.skipped)
            if true <= visit.value and (visit.value <= alpha or cut_here > spot.maximising):
                return Bound.AT_MOST
            if true >= visit.value and (visit.value >= beta or (cut_here and spot.maximising)):
                return Bound.AT_LEAST
        return Bound.EXACT if visit.value == true else Bound.UNKNOWN

    def marks(self, step: Step) -> Marks:
        spot = self._spots[step.visit.row]
        returns = spot.returned and step.kind in ("return", "leaf")
        place = spot.returned[1] if returns and spot.returned else spot.place
        return Marks((self._listing.index(place),))

    def sentence(self, step: Step) -> str:
        visit, spot = step.visit, self._spots[step.visit.row]
        name = sentences.node_name(visit)
        here = name or "this position"
        opening = f"Your function enters {name}" if name else sentences.arrival(visit)
        match step.kind:
            case "enter":
                text = (
                    f"{opening}{', where' if name else '. Now'} {sentences.mover(visit)} is to move"
                )
                if spot.window:
                    text += ", with α = {} and β = {}".format(*map(number, spot.window))
                return f"{text}."
            case "leaf":
                return self._leaf(spot, visit, name, opening)
            case "update":
                moves = counted(len(visit.actions), "move")
                return f"Your function is back at {here}, and has tried {step.answered} of {moves}."
            case "cutoff":
                return f"Your function leaves {here} early: {sentences.skipped(visit)}."
        return self._outcome(spot, here)

    def _leaf(self, spot: Spot, visit: Visit, name: str | None, opening: str) -> str:
        score = number(spot.case.score(spot.state))
        if not spot.scored:
            unread = "Its score is not read" if spot.is_leaf else "Nothing below it is read"
            return f"{opening}. {unread}. {self._outcome(spot, name or 'this position')}"
        if name == score:
            text = f"Your function reads the leaf {score}."
        else:
            over = visit.game.is_terminal(visit.state)
            what = "The game is over, and scores" if over else "It reads the estimate"
            text = f"{opening}. {what} {score}."
        same = _seen_value(spot) in (None, spot.case.score(spot.state)) and spot.parent
        return text if same else f"{text} {self._outcome(spot, 'it')}"

    def _outcome(self, spot: Spot, here: str) -> str:
        run = self._run
        if self._was_interrupted(spot):
            return f"{type(run.error).__name__} ends the search of {here}."
        if not spot.parent:
            return f"Done: your function returns {written(run.returned)}."
        if not spot.returned:
            return f"Your function has finished with {here}. What it returned was not seen."
        text = f"Your function returns {written(spot.returned[0])} from {here}"
        if (value := self._returned(spot)) != _seen_value(spot) and value is not None:
            text += f", which is {number(value)} from MAX's side"
        return f"{text}."


def written(returned: object) -> str:
    is_number = isinstance(returned, int | float) and not isinstance(returned, bool)
    return number(returned) if is_number and abs(returned) < 1e12 else brief(returned)  # type: ignore[arg-type]


def _is_blank(spot: Spot) -> bool:
    return not (spot.is_leaf or spot.scored or spot.read_children) and _seen_value(spot) is None


def _seen_value(spot: Spot) -> Value | None:
    return value_in(spot.returned[0]) if spot.returned else None


def _viewpoint(spots: Sequence[Spot]) -> Callable[[Spot], bool]:
    """Which nodes return values from MIN's side: none, MIN's (negamax), or all (MIN's search)."""
    views: list[Callable[[Spot], bool]] = [
        lambda spot: False,
        lambda spot: not spot.maximising,
        lambda spot: not spot.case.maximising,
    ]

    def fit(is_turned: Callable[[Spot], bool]) -> int:
        truths = ((s, s.case.value(s.state, s.ply)) for s in spots)
        return sum(_seen_value(s) == (-true if is_turned(s) else true) for s, true in truths)

    # On a tiny case a wrong sign would fit as well, and must be shown as it came.
    best = max(views, key=fit)
    return best if fit(best) > 2 else views[0]
