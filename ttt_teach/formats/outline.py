"""Outlines: a node a line, with its children indented, bulleted or drawn below it."""

import re
from contextlib import suppress

from ttt_teach.errors import InputError
from ttt_teach.formats.draft import Draft
from ttt_teach.formats.labels import read_label, read_leaves, split_line, split_trailing_leaves
from ttt_teach.formats.source import Line, Source
from ttt_teach.formats.words import player_tag_in
from ttt_teach.games.nodes import MAX_TREE_NODES, TOO_DEEP, TOO_MANY_NODES, Node
from ttt_teach.games.protocol import CHANCE, MAX_DEPTH
from ttt_teach.notation import number

_MARGIN = re.compile(
    r"((?:[+`\\|]-++>?|\|_++|--++>?|[ \t|\u2500-\u257f])*+)((?:[-*+•◦▪‣·–]|\d{1,3}[.)])[ \t]++)?"
)


def margin(line: Line, tab: int = 4) -> tuple[int, int]:
    """How deep a line is set, and where its words begin."""
    found = _MARGIN.match(line.text)
    assert found
    return len(found[1].expandtabs(tab)) + bool(found[2]), line.at + found.end()


def outline_lines(source: Source, start: int) -> list[Line]:
    """Leaves out lines that only continue the drawing."""
    return [line for line in source.lines(start) if margin(line)[1] < line.end]


def read_outline(source: Source, start: int) -> Node:
    lines = outline_lines(source, start)
    if len(lines) > MAX_TREE_NODES:
        raise source.error(start, TOO_MANY_NODES)
    depths = _agreed_depths(source, lines)
    # `D: 2` is a leaf, unless other lines show that a colon lists a node's leaves.
    listing = re.compile(r":[ \t]*+(?:\[|[^\s,;]++[ \t,;]++[^\s,;])")
    colons_list = bool(listing.search(source.bare, start))
    path: list[Draft] = []
    nodes = len(lines)

    def close_to(depth: int) -> None:
        while len(path) > depth:
            child = path.pop()
            path[-1].adopt(source, child)

    around = zip(lines, [0, *depths], depths, [*depths[1:], 0], strict=False)
    for place, (line, last_depth, depth, next_depth) in enumerate(around):
        close_to(depth)
        at, has_lines = margin(line)[1], next_depth > depth
        under_chance = bool(path) and path[-1].player == CHANCE
        label, listed = split_line(source, at, line.end)
        if not listed and not has_lines:
            weighted = under_chance and bool(label) and label[0].is_number
            rest, listed = split_trailing_leaves(label[weighted:])
            label = label[:weighted] + rest
            if listed and not label and last_depth < depth > next_depth and not path[-1].children:
                for leaf in read_leaves(source, listed, under_chance):  # All of its parent's.
                    path[-1].adopt(source, leaf)
                continue
            if listed and not label and listed[0].mark != "[":
                raise source.error(at, "put each leaf on its own line, or all after a colon.")
        is_inner = has_lines or bool(listed)
        draft = read_label(source, at, label, is_inner=is_inner, under_chance=under_chance)
        path.append(draft)
        if len(listed) == 1 and has_lines and (player := player_tag_in(listed[0].text)):
            if draft.player not in (None, player):
                raise source.error(listed[0].at, "this node is given two players.")
            draft.player = player
            continue
        nodes += sum(token.is_number for token in listed)
        if nodes > MAX_TREE_NODES + len(lines):
            raise source.error(at, TOO_MANY_NODES)
        leaves = list(read_leaves(source, listed, draft.player == CHANCE))
        is_own = has_lines or not (colons_list or draft.player)
        if len(listed) == 1 and draft.value is None and is_own:
            draft.value = leaves[0].value
        elif leaves and has_lines:
            raise source.error(at, f"{draft.called} has children both after its colon and below.")
        else:
            for leaf in leaves:
                draft.adopt(source, leaf)
        if has_lines and draft.value is not None and not draft.player:
            _doubt_estimate(source, draft, lines, depths, place)
    close_to(1)
    return path[0].finish_root(source)


def _doubt_estimate(
    source: Source, draft: Draft, lines: list[Line], depths: list[int], place: int
) -> None:
    """A line with a value and lines below it may be a leaf whose neighbour is indented too far."""
    line, below = lines[place : place + 2]
    step, first_step = (margin(b)[0] - margin(a)[0] for a, b in ((line, below), lines[:2]))
    has_one_line = depths[place + 2 : place + 3] <= [depths[place]]
    value = number(draft.value or 0)
    if has_one_line and step < first_step:
        raise source.error(
            margin(below)[1],
            f"this line is indented a little further than the leaf {value} above it. Line the two "
            "up, or indent this one as far as other children are.",
        )
    if has_one_line or not draft.name:
        source.note(
            draft.at,
            f"{value} has lines indented below it, so it was read as an estimate and not as a "
            "leaf. If it is a leaf, take back the indentation below it.",
        )


def _agreed_depths(source: Source, lines: list[Line]) -> list[int]:
    """Where tabs and spaces are mixed, every usual tab width that works must give one tree."""
    margins = [line.text[: margin(line)[1] - line.at] for line in lines]
    tabbed = [line for line, text in zip(lines, margins, strict=True) if "\t" in text]
    readings = []
    if tabbed and any(text.startswith(" ") or "\t  " in text for text in margins):
        for tab in (4, 8):
            with suppress(InputError):
                readings.append(_depths(source, lines, tab))
    if len(readings) == 2 and readings[0] != readings[1]:
        problem = "tabs and spaces are mixed, so the indentation is unclear. Use only one."
        raise source.error(tabbed[0].at, problem)
    return readings[0] if readings else _depths(source, lines, 4)


def _depths(source: Source, lines: list[Line], tab: int) -> list[int]:
    widths: list[int] = []
    depths = []
    for line in lines:
        width, at = margin(line, tab)
        if not widths or width > widths[-1]:
            widths.append(width)
        elif width <= widths[0]:
            raise source.error(at, "this would be a second root. Indent it under its parent.")
        elif width not in widths:
            raise source.error(at, "this line's indentation matches no line above it.")
        del widths[widths.index(width) + 1 :]
        if len(widths) > MAX_DEPTH + 1:
            raise source.error(at, TOO_DEEP)
        depths.append(len(widths) - 1)
    return depths
