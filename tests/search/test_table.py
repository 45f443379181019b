from itertools import product

import pytest

from tests.search.truth import Web, check_steps, check_values, texts, watched
from ttt_teach import InputError, TicTacToe, alphabeta
from ttt_teach.games.connect_four import ConnectFour
from ttt_teach.games.variants import beam, with_evaluation
from ttt_teach.trace.replay import Bound

RULES = [{"prune_on_tie": tie, "fail_hard": hard} for tie, hard in product((True, False), repeat=2)]


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_every_label_is_true_where_paths_meet(rules):
    kinds = set()
    for seed in range(200):
        game, depth = Web(seed), [None, None, 3, 5][seed % 4]
        options = {"table": True, "depth": depth, "right_to_left": seed % 3 == 0, **rules}
        trace, calls = watched(alphabeta, game, **options)
        check_values(trace, game)
        if seed < 40:
            check_steps(trace, calls)
        kinds |= {visit.bound for visit in trace.root.walk() if visit.is_table_hit}
    assert kinds == {Bound.EXACT, Bound.AT_LEAST, Bound.AT_MOST}


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("symmetry", [False, True])
def test_boards(rules, symmetry):
    # The first is where a bound reused as a value gives the wrong answer.
    for game, depth in [
        (TicTacToe("X...O...X"), None),
        (TicTacToe("....X....", fast_wins=True), None),
        (TicTacToe(), 4),
        (ConnectFour(rows=4, columns=5), 4),
    ]:
        check_values(alphabeta(game, table=True, symmetry=symmetry, depth=depth, **rules), game)


def test_hits_are_nodes_but_not_leaves_scored():
    game = TicTacToe()
    plain, table, twins = (alphabeta(game, **{o: True}) for o in ("fail_hard", "table", "symmetry"))
    assert twins.nodes < table.nodes < plain.nodes
    visits = list(table.root.walk())
    assert table.leaves == sum(game.is_terminal(visit.state) for visit in visits)
    assert table.table_hits == sum(visit.is_table_hit for visit in visits) > 0
    searched = set()
    for visit in visits:
        assert not visit.is_table_hit or (visit.state in searched and not visit.is_estimate)
        searched.add(visit.state)
    assert plain.table_hits == 0
    assert not plain[9].visit.is_table_hit


def test_a_tree_has_no_hits():
    tree = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
    assert alphabeta(tree, table=True).evaluated_leaves == [0, 1, 2, 3, 6, 7, 8]


def test_sentences():
    game = Web(0)
    game.players, game.scores = ["max", "min", "max"], [0, 0, 0, 5, 7]
    game.steps = [[1, 2], [2, 1], [2, 1]]
    assert [text for text in texts(alphabeta(game, table=True)) if "able" in text] == [
        "This position returns 7, only a bound: its true value is at least 7. "
        "The table keeps it as a bound.",
        "This position returns 5, its exact value. The table keeps it as exact.",
        "This position returns 7, its exact value. The table keeps it as exact.",
    ]
    game.players, game.steps = ["min", "min", "max"], [[2, 1], [2, 1], [2, 1]]
    assert (
        "MIN plays 1. Table hit: this position was searched before and is worth exactly 7, "
        "so it is not searched again. Clamped, it returns 5."
    ) in texts(alphabeta(game, table=True, fail_hard=True))


def test_symmetry_is_refused_where_it_would_be_wrong():
    game = TicTacToe()
    with pytest.raises(InputError, match=r"canonical\(state\).*Tree has none"):
        alphabeta([1, 2], symmetry=True)
    with pytest.raises(InputError, match="beam"):
        alphabeta(beam(game, 2), symmetry=True)
    lopsided = with_evaluation(game, lambda state: game.board(state).cells.index("X"))
    with pytest.raises(InputError, match="equal scores for symmetric positions"):
        alphabeta(lopsided, symmetry=True, depth=1)


@pytest.mark.parametrize("canonical", [lambda s: [s], lambda s: None, lambda s: 1 / 0])
def test_a_learners_canonical_is_checked(canonical):
    game = Web(1)
    game.canonical = canonical
    with pytest.raises(InputError, match=r"^canonical\("):
        alphabeta(game, symmetry=True)
