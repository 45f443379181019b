"""One line of an outline: `p=0.9 left -> B (MIN) = 5: D=2, E=1`. Every part is optional."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ttt_teach.errors import brief
from ttt_teach.formats.draft import Draft
from ttt_teach.formats.source import Source, unquoted
from ttt_teach.formats.words import (
    CALLED_NUMBER,
    SIGNS,
    fraction_in,
    not_a_number,
    number_in,
    player_in,
    player_tag_in,
    probability,
    score,
)
from ttt_teach.games.protocol import CHANCE, Player

_TOKEN = re.compile(
    rf'(?P<string>"_*+")|(?P<mark>-{{1,3}}>|[→:=,;()\[\]{{}}"])'
    rf'|(?P<word>{CALLED_NUMBER}|(?:(?!-{{1,3}}>)[^\s→:=,;()\[\]{{}}"])++)'
)
_CHANCE_KEYS = ("p", "prob", "probability")
_VALUE_KEYS = ("h", "v", "value", "eval", "estimate", "heuristic", "score", "utility")
_OPEN, _CLOSE = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    at: int
    text: str
    kind: str | None

    @property
    def mark(self) -> str:
        return self.text if self.kind == "mark" else ""

    @property
    def is_number(self) -> bool:
        return self.kind == "word" and number_in(self.text) is not None


def split_line(source: Source, start: int, end: int) -> tuple[list[Token], list[Token]]:
    """What describes the node, and what lists its leaves after a colon."""
    tokens: list[Token] = []
    colon, depth = None, 0
    for found in _TOKEN.finditer(source.bare, start, end):
        text = source.text[found.start() : found.end()]
        if found.lastgroup == "string":
            text = unquoted(text)
        elif found.lastgroup == "mark":
            depth += (text in _OPEN) - (text in _CLOSE)
            if text == ":" and not depth and colon is None:
                colon = len(tokens)
        tokens.append(Token(found.start(), text, found.lastgroup))
    return (tokens, []) if colon is None else (tokens[:colon], tokens[colon + 1 :])


def split_trailing_leaves(label: list[Token]) -> tuple[list[Token], list[Token]]:
    """`C 4 8 2` and `C [4, 8, 2]` list leaves without a colon."""
    first = len(label)
    while first and (label[first - 1].is_number or label[first - 1].mark in (",", ";", "[", "]")):
        first -= 1
    while first < len(label) and label[first].mark in (",", ";", "]"):
        first += 1
    if 0 < first < len(label) and label[first - 1].mark == "=":
        if label[first].mark == "[":
            return label[: first - 1], label[first:]
        first += 1
    is_list = sum(token.is_number for token in label[first:]) > 1
    return (label[:first], label[first:]) if is_list else (label, [])


def read_label(
    source: Source, at: int, tokens: list[Token], *, is_inner: bool, under_chance: bool
) -> Draft:
    draft = Draft(at)
    tokens = _take_probability(source, draft, tokens, is_inner, under_chance)
    words: list[Token] = []
    rest, brackets = iter(tokens), []
    for token in rest:
        mark = token.mark
        if mark in _OPEN:
            brackets.append(token)
        elif mark in _CLOSE and brackets:
            brackets.pop()
        elif mark in ("=", ":"):
            key = words[-1].text.lower() if words and words[-1].kind == "word" else ""
            is_key = len(words) > 1 or is_inner or bool(brackets)
            given = next(rest, token)
            if is_key and key in _CHANCE_KEYS and draft.chance is None:
                draft.chance = probability(source, given.at, given.text)
            else:
                _set_value(source, draft, given)
            if is_key and key in (*_CHANCE_KEYS, *_VALUE_KEYS):
                words.pop()
        elif mark.endswith((">", "→")) and words and draft.move is None:
            draft.move, words = _joined(words) or None, []
        elif mark and not (brackets and mark == ","):
            raise source.error(token.at, f"{brief(mark)} is not expected here. Quote a name.")
        elif token.kind == "word" and (player := _player(token, bool(brackets), is_inner)):
            if draft.player not in (None, player):
                raise source.error(token.at, "this node is given two players.")
            draft.player = player
        elif brackets and under_chance and _is_weight(token, tokens, is_inner) and not draft.chance:
            draft.chance = fraction_in(token.text)
        elif brackets and token.is_number:
            _set_value(source, draft, token)
        elif not (mark or _is_filler(token, draft, in_brackets=bool(brackets))):
            words.append(token)
    if brackets:
        raise source.error(brackets[-1].at, f"the bracket {brackets[-1].text} is never closed.")
    if words and draft.value is None:
        last = words[-1]
        if last.is_number and (len(words) == 1 or not is_inner):
            _set_value(source, draft, words.pop())
        elif not is_inner and re.match(rf"[{SIGNS}]?\d|nan$", last.text):
            raise not_a_number(source, last.at, last.text)
    if not is_inner and words and all(word.is_number for word in words):
        raise source.error(words[0].at, "put each leaf on its own line, or all after a colon.")
    draft.name = _joined(words) or None
    return draft


def read_leaves(source: Source, tokens: list[Token], under_chance: bool) -> Iterator[Draft]:
    """`4 8 2`, `[4, 8, 2]`, `D=2, E=1`, or below a chance node `p=0.5 4, p=0.5 2`."""
    if tokens and tokens[0].mark in _OPEN and tokens[-1].mark in _CLOSE:
        tokens = tokens[1:-1]
    # In `0.9 3, 0.1 5` the commas show which probability goes with which leaf.
    in_pairs = len(tokens) % 3 == 2 and {token.mark for token in tokens[2::3]} in ({","}, {";"})
    place = 0
    while place < len(tokens):
        draft = Draft(tokens[place].at)
        if under_chance and in_pairs and not any(token.mark for token in tokens[place : place + 2]):
            draft.chance = probability(source, tokens[place].at, tokens[place].text)
            place += 1
        ahead = tokens[place : place + 4]
        if under_chance and len(ahead) == 4 and _states_probability(ahead) and not ahead[3].mark:
            draft.chance = probability(source, ahead[2].at, ahead[2].text)
            place += 3
            ahead = tokens[place : place + 4]
        if len(ahead) > 2 and ahead[1].mark in ("=", ":") and not ahead[0].mark:
            if under_chance and ahead[0].is_number:
                draft.chance = probability(source, ahead[0].at, ahead[0].text)
            else:
                draft.name = ahead[0].text
            place += 2
        _set_value(source, draft, tokens[place])
        place += 1
        ahead = tokens[place : place + 3]
        if under_chance and not draft.chance and [token.mark for token in ahead] == ["(", "", ")"]:
            draft.chance = probability(source, ahead[1].at, ahead[1].text)
            place += 3
        place += place < len(tokens) and tokens[place].mark in (",", ";")
        yield draft


def _player(token: Token, in_brackets: bool, is_inner: bool) -> Player | None:
    if in_brackets:
        return player_tag_in(token.text)
    player = player_in(token.text)
    is_leaf_name = not is_inner and player == CHANCE and token.text.lower() != CHANCE  # avg = 3
    return None if is_leaf_name else player


def _is_weight(token: Token, label: list[Token], is_inner: bool) -> bool:
    """Whether `(0.9)` is a probability. A leaf with no other number has it as its score."""
    has_score = is_inner or any(other.is_number and other != token for other in label)
    return token.kind == "word" and has_score and fraction_in(token.text) is not None


def _is_filler(token: Token, draft: Draft, *, in_brackets: bool) -> bool:
    """The second word of "MAX node", or a tag such as "(leaf)"."""
    word = token.text.lower() if token.kind == "word" else ""
    return (word == "node" and bool(draft.player)) or (in_brackets and word in ("leaf", "terminal"))


def _states_probability(tokens: list[Token]) -> bool:
    key = tokens[0]
    return key.kind == "word" and key.text.lower() in _CHANCE_KEYS and tokens[1].mark == "="


def _take_probability(
    source: Source, draft: Draft, tokens: list[Token], is_inner: bool, under_chance: bool
) -> list[Token]:
    """A probability comes first. With nothing after it, `p=7` is a leaf called p."""
    size = 0
    if len(tokens) > 2 and _states_probability(tokens):
        size = 3
    elif under_chance and tokens and (tokens[0].is_number or tokens[0].text.endswith("%")):
        is_score = len(tokens) == 4 and tokens[1].mark == "(" and fraction_in(tokens[2].text)
        size = int(tokens[0].kind == "word" and (is_inner or not is_score))
    if not size or (len(tokens) == size and not is_inner):
        return tokens
    draft.chance = probability(source, tokens[size - 1].at, tokens[size - 1].text)
    skips_mark = len(tokens) > size and tokens[size].mark in (",", "->", "→")
    return tokens[size + skips_mark :]


def _set_value(source: Source, draft: Draft, token: Token) -> None:
    if draft.value is not None:
        raise source.error(token.at, "this node has two values. List its leaves after a colon.")
    draft.value = score(source, token.at, token.text)


def _joined(words: list[Token]) -> str:
    return " ".join(word.text for word in words)
