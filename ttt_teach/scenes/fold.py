"""Parts of a picture of one path through a big tree, with a fan of moves in each row."""

from ttt_teach.scenes.scene import Edge, Glyph, Layer, Mark, Point, box, edge, text, text_width

BUS_Y = -30  # From the middle of a row: the line that its nodes hang from.
_PAINTING_ORDER = [
    f"edge-{kind}" for kind in ("skipped", "waiting", "done", "playout", "path", "answer", "best")
]


def painted_in_order(edges: list[Edge], marks: list[Mark]) -> Layer:
    """A row's edges share a stretch, where the one that matters most must lie on top."""
    edges.sort(key=lambda line: _PAINTING_ORDER.index(line.style))
    return Layer(tuple(edges), tuple(marks))


def slots_under(near: int, count: int, pitch: int, margin: int, span: int) -> list[int]:
    """The x of `count` slots, as nearly centred under `near` as `span` allows."""
    lowest = margin + pitch // 2
    first = max(lowest, min(near - (count - 1) * pitch // 2, lowest + span - count * pitch))
    return [first + slot * pitch for slot in range(count)]


def elbow(style: str, start: Point, end: Point, row_y: float) -> Edge:
    return edge(style, start, (start[0], row_y + BUS_Y), (end[0], row_y + BUS_Y), end)


def bundle(count: int, style: str, word: str = "more") -> Glyph:
    """Stands for nodes that are not drawn."""
    return (
        box(style, (0, 0), max(50, text_width(word) + 3), 36, 8),
        text("text", 0, -8, short_count(count)),
        text("note", 0, 8, word),
    )


def short_count(count: int) -> str:
    if count < 100_000:
        return f"{count:,}"
    return f"{count // 1000}k" if count < 1_000_000 else f"{count / 1_000_000:.1f}M"
