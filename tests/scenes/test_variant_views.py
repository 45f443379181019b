"""What the stepper says about each kind of search."""

from math import log, sqrt

import pytest

from tests.learner_games import Heaps, Unusual
from tests.scenes.variants import BOOK, SEARCHES
from ttt_teach import InputError, TicTacToe, alphabeta, beam, expectiminimax, export, mcts, negamax
from ttt_teach.scenes.comparison import Comparison
from ttt_teach.scenes.frames import frames_of
from ttt_teach.scenes.nodes import CUT_MARK
from ttt_teach.scenes.stills import SearchStills


def marks(scene):
    return [mark for layer in scene.layers for mark in layer.marks]


def words(scene):
    return [shape[-1] for mark in marks(scene) for shape in mark.glyph if shape[0] == "text"]


def frames(search):
    stepper = frames_of(search, "The test", 900)
    return [stepper.frame(index) for index in range(len(stepper))]


def test_negamax_is_drawn_as_its_code_scores():
    cutoff = frames(negamax(BOOK, prune=True))[13]
    assert {"−3", "≥−2", "α=−2", "β=−3", "12"} <= set(words(cutoff.tree))
    assert {"α=−2", "β=−3"} <= set(words(cutoff.windows))
    assert "α = −2" in cutoff.sentence and "≤2" not in words(cutoff.tree)


@pytest.mark.parametrize("game", [Heaps(1, 1, 1), Heaps(2, 3, 3)], ids=["whole", "folded"])
def test_table_hits_are_named_counted_and_jumped_to(game):
    shown = frames(alphabeta(game, table=True, prune_on_tie=False))
    hits = [index for index, frame in enumerate(shown) if "Table hit" in frame.sentence]
    assert hits
    for count, index in enumerate(hits, 1):
        assert "table" in words(shown[index].tree) and f"{count} table hit" in shown[index].counts
    for index, frame in enumerate(shown):
        assert frame.jumps[3] == next((hit for hit in hits if hit > index), None)


def test_neither_a_hit_nor_a_beam_is_drawn_as_a_cutoff():
    for trace in SEARCHES["table whole"](), alphabeta(beam(BOOK, 1)):
        assert not any(mark.glyph == CUT_MARK for mark in marks(frames(trace)[-1].tree))
    narrow = SEARCHES["beam folded"]()
    first = frames(narrow)[0]
    assert "dropped" in words(first.tree) and "keeps 2 of the 6 moves" in first.sentence
    assert words(Comparison([narrow], 900).pictures()[0][0]).count("not in the beam") == 4


def test_a_wide_comparison_draws_the_best_move():
    trace = alphabeta(TicTacToe(rows=9, columns=9, k=5), depth=1)
    assert "row 5, column 5" in words(Comparison([trace], 900).pictures()[0][0])


def test_the_ucb_on_screen_is_the_formula_of_the_figures_on_screen():
    search = mcts(TicTacToe(), 60, seed=2)
    frame = frames(search)[4 * 59]
    row = [[s[-1] for s in m.glyph if s[0] == "text"] for m in frame.tree.layers[3].marks]
    for visits, mean, ucb in row:
        reward = (float(mean.replace("−", "-")) + 1) / 2
        assert float(ucb) == pytest.approx(reward + sqrt(2 * log(59) / int(visits)), abs=0.004)
    rival, best = sorted(ucb for *_, ucb in row)[-2:]
    assert words(frame.windows)[6:8] == [best, rival]


@pytest.mark.parametrize("game", [BOOK, TicTacToe("X...O...X"), Heaps(2, 3)])
def test_monte_carlo_lines_jumps_and_counts(game):
    search = mcts(game, 40, seed=1)
    source, leaders = frames_of(search, "The test", 900).source, [step.best_move for step in search]
    for index, (step, frame) in enumerate(zip(search, frames(search), strict=True)):
        method = next(
            line for line in source[frame.marks.lines[0] :: -1] if line.startswith("def ")
        )
        assert method.startswith(f"def {step.phase.replace(' ', '_')}(")
        assert frame.jumps[0] == (min(index // 4 * 4 + 4, 159) if index < 159 else None)
        changes = (later for later in range(index, 160) if leaders[later] != leaders[index])
        assert frame.jumps[1] == next(changes, None)
        nodes = [search.root]
        for node in nodes:
            nodes += step.children(node)
        assert f" · {len(nodes)} node" in frame.counts


@pytest.mark.parametrize(
    ("game", "simulations"),
    [(BOOK, 60), (TicTacToe(), 200), (TicTacToe(rows=5, columns=5, k=4), 30)],
    ids=["whole", "folded", "too many moves to draw"],
)
def test_only_the_last_frame_marks_the_most_visited_move(game, simulations):
    def marked(frame):
        return [m for m in marks(frame.tree) if any(shape[1] == "marked" for shape in m.glyph)]

    for seed in range(12):
        search = mcts(game, simulations, seed=seed)
        stepper = frames_of(search, "The test", 900)
        last = stepper.frame(len(stepper) - 1)
        (answer,) = marked(last)
        visits = next(shape[-1] for shape in answer.glyph if shape[:2] == ("text", "value"))
        assert visits == str(max(move.visits for move in search.moves))
        assert search[answer.target].added.action == search.best_move
        assert not marked(stepper.frame(len(stepper) - 2))


def test_monte_carlo_exports(tmp_path):
    with pytest.raises(InputError, match="has no worked solution"):
        export(mcts(BOOK, 3), tmp_path / "a.md")
    with pytest.raises(InputError, match="simulations, and this search has 2,001"):
        export(mcts([1], 2001), tmp_path / "a.html")


@pytest.mark.parametrize(
    ("name", "key"),
    [("table whole", "by the table"), ("beam tree", "the beam"), ("estimates whole", "≈: an")],
)
def test_a_still_explains_the_marks_of_its_variant(name, key):
    assert key in SearchStills(SEARCHES[name]()).solved().notes[-1]


def test_each_edge_is_labelled_though_the_start_is_none_and_an_outcome_repeats():
    rows = SearchStills(expectiminimax(Unusual())).solved().view.layout.rows
    assert [spot.caption for spot in rows[1]] == ["[0]", "[1]"]
    assert [spot.caption for spot in rows[2][:3]] == ["[2] 0.5", "[4] 0.3", "[2] 0.2"]


@pytest.mark.parametrize(
    ("name", "claimed"),
    [("negamax tree", True), ("beam tree", False), ("estimates whole", False), ("rabbit", False)],
)
def test_a_still_claims_best_play_only_where_it_is_proven(name, claimed):
    assert ("best play" in SearchStills(SEARCHES[name]()).solved().notes[-1]) == claimed


@pytest.mark.parametrize("name", ["negamax folded", "beam folded", "star1 folded"])
def test_a_frame_does_not_depend_on_those_drawn_before_it(name):
    trace = SEARCHES[name]()
    used = frames_of(trace, "test", 900)
    for index in [*range(-1, -40, -1), *range(40), -1]:
        assert used.frame(index) == frames_of(trace, "test", 900).frame(index)
