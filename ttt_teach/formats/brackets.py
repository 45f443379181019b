"""Brackets of any language, parsed into atoms, groups and pairs. Nothing is evaluated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ttt_teach.errors import brief
from ttt_teach.formats.source import Source, unquoted
from ttt_teach.formats.words import CALLED_NUMBER, PLAYER_TAG, number_in
from ttt_teach.games.protocol import MAX_DEPTH
from ttt_teach.games.tree import TOO_DEEP

# What may stand before a value: `tree =`, `int t[2][2] =`, `const t: number[][] =`, `Tree:`.
DECLARATION = re.compile(
    r"(?:[A-Za-z_][\w.<>:,\[\]]{0,80}+[ \t]++){0,4}?(?P<name>[^\W\d][\w.]*+)"
    rf"(?:\[\w*+\]|\((?!{PLAYER_TAG}\))\w{{1,20}}\))*+"
    r"(?:[ \t]*+:[\w\[\]|,<> ]{1,80}?)?[ \t]*+(?::?=|<-)\s*+(?:new \w++(?:\[\])++\s*+)?"
    r"|(?P<label>[^\W\d][\w ]{0,60}+):\s*+"
)
_TOKEN = re.compile(
    r"(?P<open>(?:['’‘`#](?=\())?[\[({])|(?P<close>[\])}])|(?P<comma>[,;])|(?P<pair>=>|[:=])"
    rf'|(?P<word>{CALLED_NUMBER})|(?P<string>"_*+")|(?P<other>[^\s\[\](){{}},;:="]++|")'
)
OPENING = re.compile(r"['’‘`#]?[\[({]")
CALL = re.compile(r"(?:[^\W\d][\w.]*+|[▲△▼▽])[\[({]")
# (a), (10 points), [5 marks], "(2) Solve this": one pair of brackets, in or around prose.
BRACKETED_PROSE = re.compile(
    r"[(\[](?:[a-z]{1,4}|\d++ (?i:points?|pts?|marks?)|[^\W\d][\w ]*+(?<=[^\W\d]))[)\]].*"
    r"|[(\[]\w{1,4}[)\]] ++[^\W\d].*|[^\W\d]\w*+\(\w{1,3}\)[^()\[\]]*"
    r"|\((?:[^\W\d]{2,}+[ ,:]++){2,}+[^()\[\]]*\)\W*"
)
_SCALAR = re.compile(rf"""(?:{CALLED_NUMBER}|"_*+"|[^\s\[\](){{}},;:="]++)[ \t]*+(?:[,;\n]|\Z)""")
_CLOSER = {"[": "]", "(": ")", "{": "}"}
_MAX_NESTING = 2 * MAX_DEPTH + 4  # A node may be an object that holds a list.


class Atom(NamedTuple):
    at: int
    end: int
    text: str
    quoted: bool = False


@dataclass(slots=True)
class Group:
    at: int
    bracket: str
    head: Atom | None = None  # The word just before it, as in `A(1, 2)`.
    items: list["Item"] = field(default_factory=list)
    has_commas: bool = False
    end: int = 0


class Pair(NamedTuple):
    at: int
    key: "Item"
    value: "Item"

    @property
    def end(self) -> int:
        return self.value.end


Item: TypeAlias = Atom | Group | Pair


class Statement(NamedTuple):
    """A value at the top level, and the name that it is given."""

    start: int
    name: Atom | None
    value: Item


def parse(source: Source, start: int) -> list[Statement]:
    """The prose after a value is set aside, up to the end of its line."""
    bare, statements, prose = source.bare, list[Statement](), []
    while visible := re.compile(r"[^\s;,.]").search(bare, start):
        at = start = visible.start()
        name = None
        if declared := DECLARATION.match(bare, at):
            part = "name" if declared["name"] else "label"
            name, start = Atom(*declared.span(part), declared[part]), declared.end()
        if statements and _is_prose(bare, start, is_declared=bool(name)):
            start = at + len(re.compile(".*").match(bare, at)[0])  # type: ignore[index]
            prose.append((at, start))
            continue
        value, start = _Parser(source, start).value()
        statements.append(Statement(at, name, value))
    source.set_aside(prose)
    return statements


def _is_prose(bare: str, at: int, *, is_declared: bool) -> bool:
    line = bare[at : at + 400].partition("\n")[0].rstrip()
    if OPENING.match(line) or CALL.match(line):
        return bool(BRACKETED_PROSE.fullmatch(line))
    if is_declared:
        return not _SCALAR.match(bare, at)
    is_numbered = re.match(r"\d{1,2}[.)] +[^\W\d]", line)
    return bool(is_numbered) or not re.match(r"[\])}]|[^\w\s=]?[\d∞]|\W?(?i:inf)\b", line)


def walk(top: Item) -> Iterator[Item]:
    stack = [top]
    while stack:
        yield (item := stack.pop())
        if isinstance(item, Group):
            stack += item.items
        elif isinstance(item, Pair):
            stack.append(item.value)


@dataclass(slots=True)
class _Open:
    group: Group
    key: Item | None = None  # Waiting for its value.
    separated: bool = True
    row_ends: list[int] = field(default_factory=list)


class _Parser:
    def __init__(self, source: Source, start: int) -> None:
        self.source, self.start = source, start
        self.stack: list[_Open] = []

    def value(self) -> tuple[Item, int]:
        """The next whole value, and where it ends."""
        source, stack, head = self.source, self.stack, None
        text, bare = source.text, source.bare
        for token in _TOKEN.finditer(bare, self.start):
            kind, (at, end) = token.lastgroup, token.span()
            item: Item
            if kind == "other":
                item = Atom(at, end, token[0])
                if bare[end : end + 1] in _CLOSER and number_in(item.text) is None:
                    head = item
                    continue
            elif kind == "comma" or kind == "pair":
                self._punctuate(at, token[0])
                continue
            elif kind == "open":
                if len(stack) > _MAX_NESTING:
                    raise source.error(at, TOO_DEEP)
                stack.append(_Open(Group(end - 1, token[0][-1], head)))
                head = None
                continue
            elif kind == "close":
                item = self._close(at, token[0])
            elif kind == "string":
                item = Atom(at, end, unquoted(text[at:end]), quoted=True)
            else:
                item = Atom(at, end, text[at:end])
            if not stack:
                return item, end
            inner = stack[-1]
            if inner.key:
                item, inner.key = Pair(inner.key.at, inner.key, item), None
            inner.group.items.append(item)
            inner.separated = False
        if stack:
            group = stack[-1].group
            raise source.error(group.at, f"the bracket {group.bracket} is never closed.")
        raise source.error(self.start, "a value is missing here.")

    def _punctuate(self, at: int, mark: str) -> None:
        inner = self.stack[-1] if self.stack else None
        if inner is None or inner.separated:
            raise self.source.error(at, f"a value is missing before {brief(mark)}.")
        inner.separated = True
        if mark == ",":
            inner.group.has_commas = True
        elif mark == ";":
            inner.row_ends.append(len(inner.group.items))
        else:
            inner.key = inner.group.items.pop()
            if isinstance(inner.key, Pair):
                raise self.source.error(at, f"{brief(mark)} is not expected here.")

    def _close(self, at: int, bracket: str) -> Group:
        if not self.stack:
            raise self.source.error(at, f"the bracket {bracket} closes nothing.")
        inner = self.stack.pop()
        group, items = inner.group, inner.group.items
        group.end = at + 1
        if bracket != _CLOSER[group.bracket]:
            problem = f"the bracket {bracket} comes where {_CLOSER[group.bracket]} is needed."
            raise self.source.error(at, problem)
        if inner.key:
            raise self.source.error(at, f"a value is missing before {bracket}.")
        ends = sorted({*inner.row_ends, len(items)})
        if 1 < len(ends) < len(items):  # A matrix: [3 12; 2 4].
            rows = [items[first:last] for first, last in zip([0, *ends], ends, strict=False)]
            group.items = [
                Group(row[0].at, group.bracket, None, row, end=row[-1].end) for row in rows
            ]
        elif group.bracket == "(" and not group.head and not group.has_commas and items:
            # Lisp needs no space after a label: (A(B 1 2)(C 3 4)).
            first, *others = items
            more_heads = any(isinstance(other, Group) and other.head for other in others)
            if isinstance(first, Group) and first.head and not more_heads:
                items.insert(0, first.head)
                first.head = None
        return group
