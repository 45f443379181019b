"""Writing a long page shows a progress bar, and leaves the interpreter as it was."""

import gc
import sys

from ttt_teach import TicTacToe, alphabeta, export


def test_only_a_long_page_shows_its_progress_in_a_terminal(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    export(alphabeta([[3, 5], [2, 9]]), tmp_path / "short.html")
    assert capsys.readouterr().err == ""
    trace = alphabeta(TicTacToe("X........"))
    export(trace, tmp_path / "long.html")
    assert f"of {len(trace):,}" in capsys.readouterr().err
    assert gc.isenabled()
