from functools import partial, reduce

import pytest

from ttt_teach import alphabeta, minimax
from ttt_teach.games.protocol import MAX_DEPTH
from ttt_teach.games.variants import ordered
from ttt_teach.search.expectiminimax import expectiminimax
from ttt_teach.search.negamax import negamax


@pytest.mark.parametrize(
    "search",
    [
        minimax,
        alphabeta,
        partial(alphabeta, table=True),
        partial(negamax, prune=True),
        partial(expectiminimax, bounds=(0, 9)),
    ],
)
def test_a_jump_to_the_bottom_of_the_deepest_tree(search):
    chain = reduce(lambda below, _: [below], range(MAX_DEPTH), 4)
    step = search(ordered(chain, "best"))[MAX_DEPTH + 1]
    assert step.progress.best == 4
    assert "gives 4" in step.text
