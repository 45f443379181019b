import io
import sys
from itertools import count

import pytest

from ttt_teach import ConnectFour, InputError, iterative_deepening, sweep, watch_deepening


def test_a_sweep_is_its_numbers_and_shows_as_a_chart(capsys):
    result = sweep({"square": lambda x: x * x, "double": lambda x: 2 * x}, iter([1, 3]), title="T")
    assert result == {"square": {1: 1, 3: 9}, "double": {1: 2, 3: 6}}
    assert "square: 1: 1; 3: 9" in result._repr_mimebundle_()[0]["text/html"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("measures", "xs", "options", "message"),
    [
        (abs, [1], {}, "measures must be"),
        ({"f": abs}, 5, {}, "xs must be"),
        ({"f": abs}, count(), {}, "1 to 1,000"),
        ({"f": str}, [1], {}, r"f\(1\) gave '1'"),
        ({"f": abs}, [0], {"log": True}, "cannot show"),
        ({"f": abs}, [1], {"kind": "pie"}, "kind must be"),
    ],
)
def test_sweep_refusals(measures, xs, options, message):
    with pytest.raises(InputError, match=message):
        sweep(measures, xs, **options)


def test_a_terminal_gets_a_bar_whose_words_are_not_markup(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    sweep({"[/bold]": abs}, [1])
    assert "[/bold]: x = 1" in terminal.getvalue()


def test_watching_changes_no_answer():
    game = ConnectFour("4455")
    watched = watch_deepening(game, depth=5)
    assert repr(watched) == repr(iterative_deepening(game, depth=5))
    assert "column 3, exactly 1" in watched._repr_mimebundle_()[0]["text/html"]
    assert watch_deepening(game, depth=0)._repr_mimebundle_() == {}
    with pytest.raises(InputError, match="seconds must be"):
        watch_deepening(game, "soon")
