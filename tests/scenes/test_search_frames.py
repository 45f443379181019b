import json

import pytest

from tests import oracle
from ttt_teach import InputError, TicTacToe, alphabeta, minimax, ordered
from ttt_teach.scenes.comparison import Comparison
from ttt_teach.scenes.frames import SearchFrames

AIMA = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]


def marks(scene):
    return [mark for layer in scene.layers for mark in layer.marks]


def texts(scene):
    return [shape[-1] for mark in marks(scene) for shape in mark.glyph if shape[0] == "text"]


def edge_styles(scene):
    return [edge.style for layer in scene.layers for edge in layer.edges]


def test_a_small_tree_keeps_one_layout_and_shows_its_cut_only_from_the_cutoff_on():
    trace = alphabeta(AIMA)
    stepper, cutoff = (
        SearchFrames(trace, 900),
        next(step.index for step in trace if step.kind == "cutoff"),
    )
    scenes = [stepper.frame(index).tree for index in range(len(trace))]
    assert len({tuple(e.points for layer in s.layers for e in layer.edges) for s in scenes}) == 1
    skipped = [edge_styles(scene).count("edge-skipped") for scene in scenes]
    assert skipped == [0] * cutoff + [2] * (len(trace) - cutoff)
    assert [edge_styles(scene).count("edge-best") for scene in scenes[-2:]] == [0, 2]
    assert "≤2" in texts(scenes[-1]) and "≤2" not in texts(scenes[cutoff - 2])


def test_over_and_out_work_like_a_debuggers():
    trace = alphabeta(AIMA)
    stepper = SearchFrames(trace, 900)
    over, out, cutoff = stepper.frame(0).jumps
    assert trace[over].text.startswith("B gives 3")
    assert (out, trace[cutoff].kind) == (len(trace) - 1, "cutoff")
    assert stepper.frame(3).jumps[1] == over
    assert stepper.frame(len(trace) - 1).jumps == (None, None, None)


def test_a_large_tree_folds_into_the_published_counts_and_each_opens_at_its_visit():
    trace = minimax(TicTacToe())
    scene = SearchFrames(trace, 900).frame(len(trace) - 1).tree
    assert {"59,705", "63,905", "55,505"} <= set(texts(scene))
    centre = next(mark for mark in marks(scene) if mark.glyph[-1][-1] == "55,505")
    assert trace[centre.target].text.startswith("X plays centre")


@pytest.mark.parametrize("board", ["X...O...X", "XO..X...O", "XXXOO...."])
def test_every_page_can_be_sent_and_holds_each_steps_sentence(board):
    trace = alphabeta(TicTacToe(board))
    stepper = SearchFrames(trace, 900)
    pages = [stepper.page(number, 32) for number in range(-(-len(trace) // 32))]
    sent = json.loads(json.dumps(pages, allow_nan=False))
    sentences = [sentence for page in sent for sentence in page["frames"]["sentence"]]
    assert all(said.startswith(step.text) for said, step in zip(sentences, trace, strict=True))


def test_a_comparison_names_what_was_skipped():
    (_, full), (_, pruned) = Comparison([minimax(AIMA), alphabeta(AIMA)], 900).pictures()
    assert full.endswith("Skipped nothing")
    assert pruned.endswith("Skipped 2 nodes, and never read the leaves 4 and 6")


def test_a_comparison_writes_windows_on_every_tree_or_on_none():
    tree = [[3, 12, 8], [2, 4, 6], [14, 5, 1]]
    searches = [alphabeta(ordered(tree, order)) for order in ("worst", "best")]
    pictures = Comparison(searches, 900).pictures()
    assert len({"β=∞" in texts(scene) for scene, _ in pictures}) == 1


def test_a_search_that_cannot_prune_counts_no_cutoffs_and_has_none_to_jump_to():
    stepper = SearchFrames(minimax(AIMA), 900)
    assert (stepper.jumps[2].name, stepper.frame(0).jumps[2]) == ("Next cutoff", None)
    assert stepper.frame(len(stepper) - 1).counts == "13 nodes · 9 leaves"


def test_a_large_comparison_opens_move_by_move():
    game = TicTacToe("....X....")
    comparison = Comparison([minimax(game), alphabeta(game)], 900)
    comparison.open(1)
    assert comparison.where() == "After top middle."
    assert texts(comparison.still()).count("skipped") == 6
    comparison.go_up()
    assert "skipped" not in texts(comparison.still())


def test_the_headings_count_only_what_lies_under_the_open_move():
    def leaves(board):
        return sum(leaves(oracle.play(board, square)) for square in oracle.moves(board)) or 1

    game, board = TicTacToe("....X...."), ".O..X...."
    comparison = Comparison([minimax(game), alphabeta(game)], 900)
    comparison.open(1)
    nodes = sum(1 for _ in minimax(TicTacToe(board)).root.walk())
    totals = f"Value {oracle.solve(board)} · {nodes:,} nodes · {leaves(board):,} leaves · 0 cutoffs"
    ((scene, said),) = comparison.pictures()
    assert totals in said and totals in " ".join(texts(scene))
    # O has a draw in hand from the first corner, so alpha-beta stops at a bound.
    assert "Value ≥0 · " in said and "55,505" not in said
    comparison.open(1)  # Alpha-beta needed only X's first reply.
    assert "scores for X: Skipped. " in comparison.pictures()[0][1]


def test_a_comparison_needs_one_position():
    with pytest.raises(InputError, match="search 2 starts from another"):
        Comparison([minimax(AIMA), minimax([1, 2])], 900)
    with pytest.raises(InputError, match="result of a search"):
        Comparison([AIMA], 900)
