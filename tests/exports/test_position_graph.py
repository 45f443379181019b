import pytest

from ttt_teach import ConnectFour, InputError, TicTacToe, draw_graph, position_graph


@pytest.mark.parametrize(
    ("symmetry", "positions", "finished"), [(False, 5478, 958), (True, 765, 138)]
)
def test_published_counts(symmetry, positions, finished):
    graph = position_graph(TicTacToe(), symmetry=symmetry)
    assert (len(graph), sum(over for _, over in graph.nodes("is_terminal"))) == (
        positions,
        finished,
    )


def test_a_depth_limit():
    assert len(position_graph(ConnectFour(), depth=3)) == 1 + 7 + 49 + 238


def test_graphviz_draws_any_states_text_and_prints_no_warning(capfd):
    class Hostile:
        initial = '<b>"&\\'

        def to_move(self, state):
            return "max"

        def actions(self, state):
            return [">"]

        def result(self, state, action):
            return state + action

        def is_terminal(self, state):
            return state != self.initial

        def utility(self, state):
            return 0

    data, _ = draw_graph(position_graph(Hostile()))._repr_mimebundle_()
    assert 'alt="A graph of 2 positions joined by 1 move' in data["text/html"]
    assert capfd.readouterr().err == ""


def test_refusals():
    with pytest.raises(InputError, match="canonical"):
        position_graph([[1, 2], [3]], symmetry=True)
    with pytest.raises(InputError, match="result of position_graph"):
        draw_graph(TicTacToe())
