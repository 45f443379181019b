"""What a link opens, through the worker's host but with no browser."""

import json

import pytest

from ttt_teach import InputError, TreeLab, alphabeta
from ttt_teach.site.host import WorkerHost

# Links that people have shared must keep their meaning.
VERSION_1 = "tree=%5B%5B3%2C%205%5D%2C%20%5B3%2C%209%5D%5D&prune_on_tie=no&step=7&v=1"


def opened(page, fragment, score=None):
    posted = []
    request = {"page": page, "fragment": fragment, "score": score or {}}
    WorkerHost(posted.append).receive(json.dumps(request))
    return json.loads(posted[-1])


def test_a_link_of_version_1_opens_its_step_and_is_written_again_unchanged():
    news = opened("solve", VERSION_1)
    assert (news["fragment"], news["warning"]) == (VERSION_1, "")
    step = news["places"]["/stepper"]["step"]
    sentence = news["states"]["/stepper"]["page"]["frames"]["sentence"][step]
    assert sentence == alphabeta([[3, 5], [3, 9]], prune_on_tie=False)[7].text


@pytest.mark.parametrize("text", ["[+3, -inf]", "R&D(50%, #1)", "Ω\n  a: 1 2\n  b: 3", "[1, 2"])
def test_any_text_comes_back_as_it_was_typed(text):
    lab = TreeLab()
    lab._presenter.editor.type_text(text)
    site, _, fragment = lab.link("https://example.org/ai").partition("#")
    assert site == "https://example.org/ai/solve/"
    assert opened("solve", fragment)["states"][""]["text"] == text


def test_a_lab_refuses_a_link_that_could_not_work():
    with pytest.raises(InputError, match="starts with https://"):
        TreeLab().link("example.org")
    with pytest.raises(InputError, match="too large for a link"):
        TreeLab([list(range(100, 300))] * 100).link("https://example.org")


@pytest.mark.parametrize(
    ("page", "fragment", "words"),
    [
        ("solve", "tree=[1,2]&tree=[3]", "twice"),
        ("solve", "algorithm=__import__", "algorithm must be"),
        ("solve", "tree=[1,2]&step=1.5", "whole number"),
        ("solve", "tree=[1,2]&prune=no", "no use for the link's 'prune'"),
        ("play", "moves=44", "Move 2: "),
        ("play", "moves=4x", "a digit for each move"),
        ("play", "game=chess", "game must be"),
        ("practice", "depth=9", "depth must be"),
        ("practice", f"seed={'9' * 30}", "whole number"),
    ],
)
def test_a_bad_link_is_explained_and_the_page_still_opens(page, fragment, words):
    news = opened(page, fragment)
    assert words in news["warning"] and news["states"][""]


def test_a_finished_game_in_a_link_is_not_scored_again():
    news = opened("play", "moves=041286", {"loss": 1})
    assert "O wins" in news["states"][""]["status"]
    assert news["score"] == {"loss": 1}
