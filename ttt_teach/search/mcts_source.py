"""The code of Monte Carlo search as it ran, and the line of it that each step ends on."""

import inspect
import textwrap
from functools import cache

from ttt_teach.games.protocol import CHANCE
from ttt_teach.search.mcts import Uct
from ttt_teach.trace.monte_carlo import MonteCarloStep


@cache
def source() -> tuple[str, ...]:
    methods = Uct.run, Uct.select, Uct.most_promising, Uct.expand, Uct.simulate, Uct.back_up
    return tuple("\n".join(textwrap.dedent(inspect.getsource(m)) for m in methods).splitlines())


def line(step: MonteCarloStep) -> int:
    if step.phase == "select":
        stops = {None: "return node, []", CHANCE: "return node, [rank]"}
        code = stops.get(step.path[-1].player, "return node, node.untried()")
    elif step.phase == "expand":
        code = "node.children[rank] = child" if step.added else "return node"
    else:
        code = "return self.score(state)" if step.phase == "simulate" else "node.total += score"
    return [each.strip() for each in source()].index(code)
