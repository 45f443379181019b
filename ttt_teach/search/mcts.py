"""Monte Carlo tree search (UCT): judge moves by random games, and try the promising ones more."""

from math import inf, isfinite, sqrt
from random import Random

from ttt_teach.errors import InputError, as_seed, brief, whole_number
from ttt_teach.games.checked import as_game, start_state
from ttt_teach.games.protocol import CHANCE, Action, Game, State, Value
from ttt_teach.games.snapshot import freeze, snapshot
from ttt_teach.games.values import as_score, drawn_rank, exact
from ttt_teach.notation import number
from ttt_teach.trace.monte_carlo import GrownNode, MonteCarlo, Simulations, Ucb

MAX_SIMULATIONS = 1_000_000
MAX_PLAYOUT = 10_000
EXPLORATION = sqrt(2)
_REMEMBERED_ANSWERS = 500_000  # Of a learner's game. Random play meets new positions without end.


def mcts(
    game: object,
    simulations: int = 1000,
    seed: int | None = None,
    *,
    state: State = None,
    exploration: float = EXPLORATION,
) -> MonteCarlo:
    """Run so many simulations from `state`. A seed gives the same result everywhere.

    `exploration` weighs trying a neglected move against repeating a good one.
    """
    rules = snapshot(as_game(game), _REMEMBERED_ANSWERS)
    simulations = whole_number("simulations", simulations, 1, MAX_SIMULATIONS)
    weight, seed = as_score(exploration), as_seed(seed)
    if weight is None or not 0 <= weight < inf:
        raise InputError(
            f"exploration must be a finite number of at least 0, not {brief(exploration)}."
        )
    search = Uct(rules, start_state(rules, state), seed, float(weight))
    search.run(simulations)
    freeze(rules)
    return MonteCarlo(rules, search.root, search.log, seed, search.exploration)


class Uct:
    """The stepper shows the methods from `run` to `back_up` in a narrow panel."""

    def __init__(self, game: Game, state: State, seed: int, exploration: float) -> None:
        self.game, self.exploration = game, exploration
        self.root, self.log = GrownNode(game, state), Simulations()
        self.random = Random(seed).random
        self.span: tuple[Value, Value] = inf, -inf  # The lowest and highest scores so far.

    def run(self, simulations: int) -> None:
        for _ in range(simulations):
            node, untried = self.select()
            node = self.expand(node, untried)
            score = self.simulate(node.state)
            self.back_up(node, score)

    def select(self) -> tuple[GrownNode, list[int]]:
        node = self.root
        while node.actions:
            if node.player == CHANCE:
                rank = self.roll(node.state)
                if rank not in node.children:
                    return node, [rank]
                node = node.children[rank]
            elif node.is_expanded():
                node = self.most_promising(node)
            else:
                return node, node.untried()
        return node, []

    def most_promising(self, node: GrownNode) -> GrownNode:
        children = node.children.values()
        return max(children, key=self.ucb)

    def expand(self, node: GrownNode, untried: list[int]) -> GrownNode:
        if not untried:
            return node
        rank = untried[self.below(len(untried))]
        child = self.grow(node, rank)
        node.children[rank] = child
        return child

    def simulate(self, state: State) -> Value:
        while not self.game.is_terminal(state):
            move = self.random_move(state)
            state = self.game.result(state, move)
        return self.score(state)

    def back_up(self, end: GrownNode, score: Value) -> None:
        score = self.record(end, score)
        for node in end.path:
            node.visits += 1
            node.total += score

    def ucb(self, node: GrownNode) -> float:
        assert node.parent
        figures = node.total, node.visits, node.parent.visits, self.span, self.exploration
        return Ucb.of(node.parent.player, *figures).score

    def grow(self, node: GrownNode, rank: int) -> GrownNode:
        state = self.game.result(node.state, node.actions[rank])
        return GrownNode(self.game, state, node, rank, born=self.root.visits)

    def random_move(self, state: State) -> Action:
        if len(self.log.moves) - self.log.starts[-1] >= MAX_PLAYOUT:
            raise InputError(
                f"A random game went on for more than {MAX_PLAYOUT:,} moves. mcts plays every "
                "game to its end, so check that this one ends (is_terminal)."
            )
        moves = self.game.actions(state)
        rank = self.roll(state) if self.game.to_move(state) == CHANCE else self.below(len(moves))
        self.log.moves.append(moves[rank])
        return moves[rank]

    def score(self, state: State) -> Value:
        if not isfinite(score := self.game.utility(state)):
            raise InputError(
                f"utility({brief(state)}) is {number(score)}, and mcts takes means of scores. "
                "Use finite ones."
            )
        return score

    def record(self, end: GrownNode, score: Value) -> Value:
        """Logs a simulation, and gives its score as one that neither rounds nor overflows."""
        self.log.close(end, score)
        score = exact(score)
        self.span = min(self.span[0], score), max(self.span[1], score)
        return score

    def below(self, count: int) -> int:
        # Random.randrange and Random.choice are not promised to stay the same between versions.
        return int(self.random() * count)

    def roll(self, state: State) -> int:
        return drawn_rank(self.game, state, self.random())
