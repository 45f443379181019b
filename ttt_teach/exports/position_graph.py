"""A game tree folded into a graph, in which each position stands once."""

import io
import os
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ttt_teach.errors import InputError, brief, flag, whole_number
from ttt_teach.exports.output import Picture, scene_picture
from ttt_teach.games.board import Board
from ttt_teach.games.checked import as_game
from ttt_teach.games.kinds import boards_of
from ttt_teach.games.protocol import MAX_DEPTH, Game, State
from ttt_teach.notation import counted, shortened
from ttt_teach.scenes.scene import paragraph
from ttt_teach.scenes.svg import colour

MAX_POSITIONS = 200_000
MOST_DRAWN, _MOST_LABELLED = 6000, 40
_DPI, _SHARPNESS = 144, 1.5  # Pixels drawn for an inch, and for each pixel shown.
_STDERR = 2
_FONT = "DejaVu Sans"
_DOTS_WIDTH, _DOTS_ROW = 560, 28  # Points.
_FINISHED = {"shape": "box", "style": "filled", "height": "0.12"}
# Pixels, since thousands of edges would make a huge SVG. A dark page turns their lightness round.
_FRAME = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<style>@media (prefers-color-scheme:dark){{image{{filter:invert(.933) hue-rotate(180deg)}}}}</style>
<image width="{width}" height="{height}" href="data:image/png;base64,{png}"/></svg>"""
_NO_PYGRAPHVIZ = (
    "draw_graph needs pygraphviz, which is not installed. Run: pip install pygraphviz. On some "
    "computers, such as Windows on ARM, that needs Graphviz and a C compiler first. "
    "Everything else works without it."
)


def position_graph(game: object, *, depth: int | None = None, symmetry: bool = False) -> Any:
    """A networkx DiGraph with a node for each state and an edge for each move, to `depth` plies.

    A node has its `ply`, whether it `is_terminal`, and in a board game its `board`. With
    `symmetry`, the first position found stands for its rotations and reflections.
    """
    import networkx

    rules = as_game(game)
    last = MAX_DEPTH if depth is None else whole_number("depth", depth, 0, MAX_DEPTH)
    fold = getattr(rules, "canonical", None) if flag("symmetry", symmetry) else lambda state: state
    if fold is None:
        raise InputError("symmetry=True needs a game with canonical(state).")
    graph, standing_for = networkx.DiGraph(), {fold(rules.initial): rules.initial}
    graph.add_node(rules.initial, **_facts(rules, rules.initial, 0))
    level = [rules.initial]
    for ply in range(1, last + 1):
        parents, level = [state for state in level if not rules.is_terminal(state)], []
        for state, move in [(each, move) for each in parents for move in rules.actions(each)]:
            after = rules.result(state, move)
            if (child := standing_for.setdefault(fold(after), after)) not in graph:
                graph.add_node(child, **_facts(rules, child, ply))
                level.append(child)
            graph.add_edge(state, child)
            if len(graph) > MAX_POSITIONS:
                raise InputError(f"There are over {MAX_POSITIONS:,} positions. Limit depth=.")
    return graph


def _facts(game: Game, state: State, ply: int) -> dict[str, Any]:
    board = {"board": boards.board(state)} if (boards := boards_of(game)) else {}
    return {"ply": ply, "is_terminal": game.is_terminal(state), **board}


def draw_graph(graph: Any) -> Picture:
    """Graphviz's drawing of a position graph, or of part of one: as boards if few, else as dots."""
    import graphviz
    import networkx

    if (
        not isinstance(graph, networkx.DiGraph)
        or not graph
        or None in dict(graph.nodes("ply")).values()
    ):
        raise InputError(f"draw_graph needs the result of position_graph, not {brief(graph)}.")
    if len(graph) > MOST_DRAWN:
        raise InputError(f"The graph has over {MOST_DRAWN:,} positions to draw. Limit depth=.")
    labelled = len(graph) <= _MOST_LABELLED
    source = graphviz.Digraph(graph_attr={"dpi": str(_DPI), "outputorder": "edgesfirst"})
    source.attr("node", fontname=_FONT, fontsize="11", shape="plain")
    names = {state: str(number) for number, state in enumerate(graph)}
    (_add_boards if labelled else _add_dots)(source, graph, names)
    source.edges((names[state], names[after]) for state, after in graph.edges)
    size = f"{counted(len(graph), 'position')} joined by {counted(len(graph.edges), 'move')}"
    try:
        png, (width, height) = _render(source.source, "dot" if labelled else "nop")
    except ImportError:
        # Not an error, which would stop the rest of the lesson for the sake of one picture.
        notice = f"A graph of {size} belongs here. {_NO_PYGRAPHVIZ}"
        return scene_picture(paragraph(notice, _DOTS_WIDTH), notice)
    svg = _FRAME.format(width=width, height=height, png=b64encode(png).decode())
    return Picture(svg, width / _SHARPNESS, f"A graph of {size}, a row for each ply")


def _add_boards(source: Any, graph: Any, names: dict[State, str]) -> None:
    source.attr(nodesep="0.11", ranksep="0.4")
    source.attr("edge", color=colour("muted"), arrowsize="0.6")
    for state, board in graph.nodes("board"):
        label = _table(board) if board else escape(shortened(str(state), 24)) or " "
        source.node(names[state], f"<{label}>".replace("\\", "\\\\"))


def _table(board: Board) -> str:
    def cell(piece: str) -> str:
        shade = colour("max" if piece == "X" else "min")
        mark = "" if piece == "." else f'<font face="{_FONT}" color="{shade}"><b>{piece}</b></font>'
        return f'<td width="15" height="16">{mark}</td>'

    rows = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in str(board).split())
    lines = f'border="0" cellborder="1" cellspacing="0" cellpadding="0" color="{colour("faint")}"'
    return f"<table {lines}>{rows}</table>"


def _add_dots(source: Any, graph: Any, names: dict[State, str]) -> None:
    # Placed here, each under its parents: dot would take minutes to untangle so many edges.
    source.attr("edge", color=colour("muted") + "40", dir="none", penwidth="0.4")
    rows, across = defaultdict(list), dict[State, float]()
    for state, ply in graph.nodes("ply"):
        rows[ply].append(state)

    def under_parents(state: State) -> float:
        above = [across[parent] for parent in graph.predecessors(state) if parent in across]
        return sum(above) / len(above) if above else 0

    for ply, states in sorted(rows.items()):
        y, gap = -ply * _DOTS_ROW, min(24, _DOTS_WIDTH / len(states))
        source.node(f"ply{ply}", f"ply {ply}: {len(states):,}", pos=f"{-_DOTS_WIDTH / 2 - 40},{y}")
        for place, state in enumerate(sorted(states, key=under_parents)):
            across[state] = (place - (len(states) - 1) / 2) * gap
            over = graph.nodes[state]["is_terminal"]
            look = _FINISHED if over else {"shape": "point"}
            where, shade = f"{across[state]:.1f},{y}", colour("min" if over else "max")
            source.node(names[state], "", pos=where, width="0.025", color=shade, **look)


def _render(source: str, engine: str) -> tuple[bytes, tuple[int, int]]:
    """A PNG and its size, by the Graphviz inside pygraphviz, so no `dot` program is needed."""
    import pygraphviz
    from PIL import Image

    with _our_fonts(), _without_stderr():
        drawn = pygraphviz.AGraph(string=source).draw(format="png", prog=engine)
    image, saved = Image.open(io.BytesIO(drawn)).convert("RGB"), io.BytesIO()
    # A palette makes the file a third of the size.
    image.quantize(128, Image.Quantize.MAXCOVERAGE).save(saved, "png")
    return saved.getvalue(), image.size


@contextmanager
def _our_fonts() -> Iterator[None]:
    """A server may have no fonts but matplotlib's. The user's own settings come first."""
    if "FONTCONFIG_FILE" in os.environ:
        yield
        return
    fonts = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
    with TemporaryDirectory() as folder:
        settings = Path(folder, "fonts.conf")
        places = f"<dir>{escape(str(fonts))}</dir><cachedir>{escape(folder)}</cachedir>"
        settings.write_text(f"<fontconfig>{places}</fontconfig>", encoding="utf-8")
        os.environ["FONTCONFIG_FILE"] = str(settings)
        try:
            yield
        finally:
            del os.environ["FONTCONFIG_FILE"]


@contextmanager
def _without_stderr() -> Iterator[None]:
    """That Graphviz's old Fontconfig warns about the system's newer files, straight from C."""
    saved, nowhere = os.dup(_STDERR), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, _STDERR)
    try:
        yield
    finally:
        os.dup2(saved, _STDERR)
        os.close(saved)
        os.close(nowhere)
