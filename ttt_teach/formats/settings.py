"""What the text around a tree says of it: who starts, the levels and the branching.

A phrase counts only if it is understood whole. Anything less is left for the notes to report.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from ttt_teach.errors import brief
from ttt_teach.formats.source import Source, Span
from ttt_teach.formats.words import PLAYER_TAG, PLAYER_WORD, player_tag_in
from ttt_teach.games.protocol import MAX, MIN, Player

_FLAGS = re.IGNORECASE | re.MULTILINE
_WHO = rf"""["'*]{{0,2}}\b(?P<who>{PLAYER_WORD})\b(?:["'*]{{1,2}}(?!s\b))?"""
_PART = r"(?:[ _](?:node|player|agent|level|layer|move|turn|to[ _]move))?"
_IS = r"""["'*]{0,2}(?:[ \t]*+[:=,;\t]| is| [-–]| )[ \t*]*+(?:an? |the )?"""
_LEVEL = rf"""["']?\b{PLAYER_TAG}\b["']?"""
_THEN = r"(?:[ \t,/>→-]|\bthen\b)++"

# These say who is at the root wherever they stand.
_ROOT_IS = (
    rf"\b(?:the )?(?:root|first|start(?:ing)?|top){_PART}(?: of (?:the|this) (?:game )?tree)?"
    rf"{_IS}{_WHO}{_PART}"
)
_STARTS = (
    rf"(?:\bthe )?{_WHO}{_PART} (?:(?:(?:moves?|plays?|goes|is|starts) )?first|starts|begins"
    r"|(?:has|makes) the first move|(?:is )?(?:at |on |as )?(?:the )?(?:root|top))\b"
)
# These speak of whichever node they stand beside, so they count only outside the tree.
_TURN_IS = rf"\b(?:(?:current|side)[ _])?(?:player|turn|to[ _]move){_PART}{_IS}{_WHO}{_PART}"
_TO_MOVE = (
    rf"(?:\bit(?: i|['’])s )?{_WHO}{_PART}(?: (?:is )?to (?:move|play)|['’]?s (?:turn|move))\b"
)
_FLAG = (
    rf"""\b(?:is_?)?(?P<who>{PLAYER_WORD})(?:_?(?:player|turn))?["']?[ \t]*+[:=][ \t]*+"""
    r"(?P<flag>true|false)\b"
)
_BRANCHING = (
    r"""\b(?:the |a )?branching(?:[ _]factor)?(?: b)?(?: of| is)?["' \t:=,]++"""
    r"(?P<branching>\d{1,9})(?![.,] ?\d| ?[-–/] ?\d)"
)
_LEVELS = (
    r"""\b(?:(?P<rows>levels|layers|plies)|players|turns|order)["']?(?: are| *+[:=])[ \t\[(]*+"""
    rf"(?P<levels>{_LEVEL}(?:{_THEN}(?(rows)(?:and )?){_LEVEL})*+)"
    rf"(?:{_THEN}(?:lea(?:f|ves)|terminals?)\b)?[ ,]*+(?:\.\.\.|…)?[\])]?"
    r"(?=[ \t*]*+(?:$|[.;)}]|,[ \t]*+(?:$|\W?\w+\W? *[:=]|branching)))"
)
_PHRASES = {
    phrase: re.compile(phrase, _FLAGS)
    for phrase in (_LEVELS, _BRANCHING, _ROOT_IS, _STARTS, _TURN_IS, _TO_MOVE, _FLAG)
}
_ANY_PHRASE = re.sub(r"\(\?P<(?!rows)\w+>", "(?:", "|".join(_PHRASES))
SETTING_LINE = re.compile(rf"^[ \t*]*+(?:{_ANY_PHRASE})[ \t.,;*]*+$", _FLAGS)

JOINING_WORDS = r"and|with|where|when|that|so|here|now|note|assum(?:e|ing)|suppose|given|let"
_FIT_BEFORE = re.compile(rf"(?:^|[^\w\s]|\d|\b(?:{JOINING_WORDS}|if|tree))\s*+$", re.IGNORECASE)
_FIT_AFTER = re.compile(
    rf"\s*+(?:$|[^\w\s'’/-]|['’-](?!\w)|(?:{JOINING_WORDS}|then|in|on|for|as|at|branching)\b)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;:()\n]|[.!?](?!\w)")
_DENIAL = re.compile(r"\b(?:not|never|n?or|unless|instead|whether|than)\b|n['’]t\b", re.IGNORECASE)
_ELSEWHERE = re.compile(
    r"\b(?:level|layer|depth|ply|second|next|then|child\w*|below|subtree|node)\b", re.IGNORECASE
)
_CONDITION = re.compile(r"\b(?:if|would)\b|\?$", re.IGNORECASE)
_ALONE = re.compile(rf"^[ *]*+(?:\(|\[)?{_WHO}(?:\)|\])? *+[:=]? *+$", _FLAGS)
_NAMED_ROOT = re.compile(
    r"""[ \t]*+["']?(?P<key>root|player|(?:root|first|starting) player|start|initial)["']? *+[:=]"""
    r""" *+["']?(?P<name>\w++)["']?[ ;]*+$""",
    _FLAGS,
)
_KEY_WORD = re.compile(rf"{PLAYER_TAG}|branching|root|start|initial|player", _FLAGS)
_CONTEXT = 200


@dataclass
class Settings:
    """Starts from the caller's arguments. The text may add to them, but not contradict them."""

    source: Source
    root: Player | None = None
    branching: int | None = None
    levels: tuple[Player, ...] | None = None
    root_name: tuple[str, Span] | None = None  # Understood only if the root has that name.
    understood: set[Span] = field(default_factory=set)

    def set(self, name: str, value: Any, at: int) -> None:
        earlier = getattr(self, name)
        if earlier not in (None, value):
            raise self.source.error(
                at,
                f"this gives {name} as {value!r}, but it is also given as {earlier!r}. "
                "Remove one of the two.",
            )
        if name == "branching" and value < 2:
            problem = f"branching must be a whole number of at least 2, not {brief(value)}."
            raise self.source.error(at, problem)
        setattr(self, name, value)
        if name == "levels":
            self.set("root", value[0], at)

    def read_asides(self) -> None:
        """Takes what the titles, comments and remarks that are set aside by now say."""
        text = self.source.text
        first, last = len(text) - len(text.lstrip()), len(text.rstrip())
        if "\n" in text[first:last]:  # A comment on the last line is about the last node.
            last = (text + "\n").index("\n", last)
        supposed: list[re.Match[str]] = []
        alone: list[re.Match[str]] = []
        for aside in self.source.asides():
            if aside.kind == "prose":
                is_outside = not first < aside.start <= last - 1
                supposed += self.read(aside.start, aside.end, is_outside=is_outside)
                if aside.start < first:
                    alone += _ALONE.finditer(self.source.typed, aside.start, aside.end)
        if alone:  # One word is the root. Several are the labels down the side of a drawing.
            players = tuple(player_tag_in(word["who"]) for word in alone)
            if alone[1:]:
                self.set("levels", players, alone[0].start())
            self.set("root", players[0], alone[0].start())
            self.understood.update(word.span() for word in alone)
        for phrase in supposed:  # A question below the tree may be about another one.
            if self.root is None and phrase.start() < first:
                self._take(phrase)
                self.source.note(
                    phrase.start(),
                    f"“{phrase[0]}” is only supposed, and was taken to be true. "
                    "To say otherwise, add a line such as “Root: MAX”.",
                )

    def read(self, start: int, end: int, *, is_outside: bool = True) -> list[re.Match[str]]:
        """Takes each whole phrase, and gives back those that only suppose: "if MIN starts"."""
        text, supposed = self.source.typed, []
        if not _KEY_WORD.search(text, start, end):  # A shortcut, for a text of many comments.
            return []
        for phrase, pattern in _PHRASES.items():
            is_local = phrase in (_TURN_IS, _TO_MOVE, _FLAG)
            for found in pattern.finditer(text, start, end) if is_outside or not is_local else ():
                before = text[max(start, found.start() - _CONTEXT) : found.start()].split("\n")[-1]
                after = text[found.end() : min(end, found.end() + _CONTEXT)].split("\n")[0]
                ending = _CLAUSE_END.search(after)
                clause = f"{_CLAUSE_END.split(before)[-1]} {after[: ending and ending.end()]}"
                # "The children of the root: MIN" ends like a setting, and is none.
                starts_well = phrase not in (_ROOT_IS, _TURN_IS) or _FIT_BEFORE.search(before)
                if not (starts_well and _FIT_AFTER.match(after)) or _DENIAL.search(clause):
                    continue
                if is_local and _ELSEWHERE.search(before):
                    continue
                if "who" in pattern.groupindex and _CONDITION.search(clause):
                    supposed.append(found)
                else:
                    self._take(found)
        for line in re.compile(r"[^\n]+").finditer(text, start, end):
            if (named := _NAMED_ROOT.match(text, *line.span())) and is_outside:
                self._take_name(named)
        return supposed

    def _take(self, phrase: re.Match[str]) -> None:
        parts, at = phrase.groupdict(), phrase.start()
        if "levels" in parts:
            levels = re.findall(rf"\b{PLAYER_TAG}\b", parts["levels"])
            self.set("levels", tuple(map(player_tag_in, levels)), at)
        elif "branching" in parts:
            self.set("branching", int(parts["branching"]), at)
        elif parts.get("flag", "true").lower() == "true":
            self.set("root", player_tag_in(parts["who"]), at)
        elif (denied := player_tag_in(parts["who"])) in (MAX, MIN):
            self.set("root", MIN if denied == MAX else MAX, at)
        else:
            return
        self.understood.add(phrase.span())

    def _take_name(self, line: re.Match[str]) -> None:
        name, text = line["name"], self.source.text
        if re.fullmatch(PLAYER_WORD, name) or self.root_name:
            return
        if re.search(rf"\b{name}\b", text[: line.start()] + text[line.end() :]):
            self.root_name = name, line.span()
        elif line["key"].lower() not in ("start", "initial"):
            problem = f"{brief(name)} is neither MAX, MIN nor the name of a node."
            raise self.source.error(line.start("name"), problem)
