from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cases import each_case
from tests.oracle import tree_value
from tests.widgets.messages import act
from ttt_teach import InputError, Tree, TreeLab, load_tree, read_tree
from ttt_teach.games.tree_edits import pinned
from ttt_teach.presenters.tree_editor import EXAMPLES, Editor, full_tree
from ttt_teach.search.conventions import Conventions

TIED = [[4, 6], [4, 1]]


@pytest.mark.parametrize("tree", [TIED, Tree(TIED), "Branching: 2\n4 6 4 1", b"((4 6) (4 1))"])
def test_it_takes_a_tree_lists_or_text(tree):
    lab = TreeLab(tree, prune_on_tie=False)
    assert (lab.tree.nested, lab.trace.value, lab.trace.leaves) == (TIED, 4, 4)


@each_case("tree_forms.json", "form", lambda case: "tree" in case and "branching" not in case)
def test_every_form_can_be_pasted(case):
    editor = Editor([0], Conventions())
    editor.type_text(case["text"])
    assert editor.revision.fault == ""
    assert editor.tree.nested == read_tree(case["text"]).nested


def test_a_typo_loses_neither_the_tree_nor_the_text():
    lab = TreeLab(TIED)
    act(lab, "type", "[[4, 6], [4, ")
    shown = act(lab, "type", "[[4, 6], [4, x]]")
    assert "column 14" in shown["fault"] and lab.tree.nested == TIED
    assert act(lab, "swap")["fault"] == ""
    assert act(lab, "undo")["text"] == "[[4, 6], [4, x]]"
    shown = act(lab, "undo")
    assert (shown["text"], shown["fault"], shown["canUndo"]) == (str(TIED), "", False)


def test_a_tree_that_cannot_be_searched_is_a_typo_too():
    lab = TreeLab(TIED)
    assert act(lab, "type", "chance(inf, -inf)")["fault"]
    assert lab.tree.nested == TIED and lab.trace.value == 4


CHANGES = st.sampled_from(
    [
        *[("walk", way) for way in ("down", "down", "down", "up", "left", "right", "right")],
        *[("set_field", "player", player) for player in ("max", "min", "chance")],
        *[("set_field", "value", value) for value in ("-2.5", "1/3", "", "inf", "x")],
        *[("set_field", field, name) for field in ("name", "move") for name in ('a "b', "min", "")],
        *[("shift", 1), ("shift", -1), ("add_child",), ("remove",), ("swap_sides",)],
    ]
)


@given(st.sampled_from(list(EXAMPLES.values())), st.lists(CHANGES, min_size=8, max_size=25))
def test_after_any_edits_the_text_is_the_tree_and_undo_leads_back(text, changes):
    editor = Editor(text, Conventions())
    editor.select(())
    for name, *arguments in changes:
        with suppress(InputError):
            getattr(editor, name)(*arguments)
        assert pinned(read_tree(editor.revision.text)) == pinned(editor.tree)
        assert editor.selected_state is not None
    last = editor.revision.text
    while editor.past:
        editor.undo()
    assert editor.revision.text == text
    while editor.future:
        editor.redo()
    assert editor.revision.text == last


def test_chance_switches_to_expectiminimax_and_back():
    lab = TreeLab(TIED, algorithm="negamax")
    act(lab, "select", 1)
    shown = act(lab, "field", "player", "chance")
    assert shown["conventions"]["algorithm"] == "expectiminimax" and lab.trace.value == 5
    act(lab, "field", "probabilities", "25%, 3/4")
    assert lab.trace.value == 5.5
    assert "sum to 0.9" in act(lab, "field", "probabilities", "0.5 0.4")["error"]
    act(lab, "field", "player", "min")
    assert lab.trace.conventions[0] == "Negamax" and lab.trace.value == 4


def test_the_examples_show_what_their_names_say():
    def search(name, **options):
        return TreeLab(EXAMPLES[name], **options).trace

    assert search("Best order").leaves == 2**2 + 2**1 - 1  # Knuth and Moore's least.
    assert search("Worst order").leaves == 2**3
    assert search("A tie").leaves < search("A tie", prune_on_tie=False).leaves
    (cut,) = [visit for visit in search("A deep cutoff").root.walk() if visit.skipped]
    assert cut.depth - cut.cut_by.depth == 3


def test_a_seed_fixes_the_random_tree():
    assert full_tree(2, 2, 1).nested == [[-5, 16], [13, -2]]
    lab = TreeLab()
    act(lab, "random", "3", "3", "7")
    assert len(lab.tree) == 40 and lab.trace.value == tree_value(lab.tree.nested)
    assert "more than 50,000" in act(lab, "random", "20", "100", "7")["error"]
    assert "Depth must be" in act(lab, "random", "two", "2", "7")["error"]
    assert len(lab.tree) == 40


def test_a_large_tree_is_folded_and_a_huge_one_refused():
    lab = TreeLab(full_tree(10, 2, 0))
    shown = act(lab, "select", 5)
    assert not shown["isEditable"] and shown["node"] is None
    with pytest.raises(InputError, match="up to 50,000 nodes"):
        lab.tree = [0] * 50_000


def test_saving_replaces_only_its_own_unchanged_file(tmp_path):
    lab, path = TreeLab(TIED), tmp_path / "tree.json"
    lab.save(path)
    lab.tree = [1, 2]
    lab.save(path)
    assert load_tree(path).nested == [1, 2]
    with pytest.raises(InputError, match="overwrite=True"):
        TreeLab().save(path)
    path.write_text("homework")
    assert act(lab, "save", str(path), False)["mayReplace"]
    assert path.read_text() == "homework"
    assert act(lab, "save", str(path), True)["note"].startswith("Saved")
    assert load_tree(path).nested == [1, 2]
    lab.save(tmp_path / "tree.md")
    assert "Best move" in (tmp_path / "tree.md").read_text("utf-8")
    for name in "", "lesson.ipynb", "nowhere/tree.json":
        assert act(lab, "save", name and str(tmp_path / name), True)["error"]


def test_an_unexpected_error_is_shown(monkeypatch):
    lab = TreeLab()
    monkeypatch.setattr(lab._presenter.editor, "undo", lambda: 1 / 0)
    assert "ZeroDivisionError" in act(lab, "undo")["error"]
