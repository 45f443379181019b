import pytest
from hypothesis import given, settings

from tests.formats.rich_trees import AWKWARD, contents, rich_trees
from ttt_teach.formats.reader import read_tree
from ttt_teach.formats.writer import write_tree
from ttt_teach.games.tree import Node, Tree


@settings(max_examples=200)
@given(rich_trees)
def test_round_trip(tree):
    assert contents(read_tree(write_tree(tree).encode())) == contents(tree)


@pytest.mark.parametrize("name", AWKWARD, ids=ascii)
def test_any_name_in_any_place(name):
    leaf = Node((), 1, name=name)
    for player in (None, "min", "chance"):
        inner = Node((leaf, leaf), name=name, player=player)
        for top in (leaf, inner, Node((leaf,)), inner._replace(children=(inner,), move=name)):
            tree = Tree.from_node(top)
            assert contents(read_tree(write_tree(tree))) == contents(tree)


@pytest.mark.parametrize(
    "text",
    [
        "7",
        "[[3, 12], [2, -inf], 1/3]",
        "Root: MIN\n[[3, 12], [2, 4]]",
        "Root\n  A: 4 8 2\n  left -> B = 5: D=2, E=1\n  MIN\n    3",
        "MAX\n  CHANCE\n    p=0.9 MIN: 2 2\n    p=0.1 4",
    ],
)
def test_simple_text_stays_as_it_is(text):
    assert write_tree(read_tree(text)) == text


def test_a_long_tree_is_spread_over_lines():
    lines = write_tree([[[10, 11, 12]] * 3] * 3).splitlines()
    assert lines == ["[", *["  [[10, 11, 12], [10, 11, 12], [10, 11, 12]],"] * 3, "]"]


@pytest.mark.parametrize("name", [None, "N"])
def test_depth_200(name):
    node = Node((), 1)
    for _ in range(200):
        node = Node((node,), name=name)
    tree = Tree.from_node(node)
    assert contents(read_tree(write_tree(tree))) == contents(tree)
