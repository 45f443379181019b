"""The slow libraries load on use, and pygraphviz may be missing."""

import subprocess
import sys

ON_USE = {"matplotlib", "numpy", "PIL", "networkx", "graphviz", "pygraphviz"}


def run(code, folder):
    command = [sys.executable, "-X", "utf8", "-c", code]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_stills_and_text_files_load_none_of_them(tmp_path):
    code = """
import sys
from ttt_teach import *
trace = alphabeta([[3, 5], [2, 9]])
shown = Stepper(trace), Compare(trace, trace), Play(), TreeLab(), Practice(seed=1), draw(trace)
for each in *shown, Predict("02/root"), check(lambda tree, maximising: 0):
    assert "<img" in each._repr_mimebundle_()[0]["text/html"]
for kind in "svg", "md", "html":
    export(trace, "tree." + kind)
print(*sys.modules)
"""
    loaded = run(code, tmp_path).split()
    assert ON_USE.isdisjoint(loaded) and "concurrent.futures.process" not in loaded
    assert len(list(tmp_path.iterdir())) == 3


def test_without_pygraphviz_only_draw_graph_says_so(tmp_path):
    code = """
import sys
sys.modules["pygraphviz"] = None
from ttt_teach import *
for kind in "dot", "png", "pdf":
    export([[3, 5], [2, 9]], "tree." + kind)
chart({"squares": {1: 1, 2: 4}}, title="Squares")
picture = draw_graph(position_graph(TicTacToe(), depth=1))
print(picture, picture._repr_mimebundle_()[0]["image/svg+xml"], sep="\\n")
"""
    description, svg = run(code, tmp_path).split("\n", 1)
    assert "10 positions joined by 9 moves" in description
    assert "pip install pygraphviz" in description and "pygraphviz" in svg.split("</title>")[1]
