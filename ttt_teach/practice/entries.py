"""The places on a sheet, and the many ways in which people write a number or a bound in one."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from ttt_teach.errors import InputError
from ttt_teach.formats.words import SIGNS, number_in
from ttt_teach.games.protocol import Value
from ttt_teach.notation import shortened

Kind: TypeAlias = Literal["value", "α", "β", "cut", "move"]
LONGEST_ENTRY = 40


class Field(NamedTuple):
    """A cut belongs to the node below its edge, and the move to the root."""

    kind: Kind
    state: int

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.state}"


MOVE = Field("move", 0)
CUT = "cut"
# What was typed in each box, CUT for each cut edge, and for MOVE the chosen child's state.
Entries: TypeAlias = dict[Field, str]


class Written(NamedTuple):
    number: Value
    relation: str = ""  # "≤", "≥", "=" or nothing.


_RELATIONS = {
    "≤": r"<\s*=|=\s*<|[≤≦⩽]|\\leq?|at most",
    "≥": r">\s*=|=\s*>|[≥≧⩾]|\\geq?|at least",
    "=": r"==?|exactly",
}
_LABEL = re.compile(r"(?:alpha|beta|value|[a-zαβ])\s*(?::|(?=[=<>≤≥]))")


@lru_cache(maxsize=1024)
def read_entry(kind: Kind, text: str) -> Written | None:
    """None for an empty box. Raises InputError, to be shown after the box's name, for a typo."""
    rest = unicodedata.normalize("NFC", text).strip().lower()
    rest = rest.translate({0xFF1C: "<", 0xFF1D: "=", 0xFF1E: ">", 0xFF0B: "+", 0x200B: None})
    if not rest:
        return None
    quoted = f"“{shortened(text, 20)}”"
    if label := _LABEL.match(rest):
        rest = rest[label.end() :].lstrip()
    relation = ""
    for sign, spellings in _RELATIONS.items():
        if not relation and (found := re.match(spellings, rest)):
            relation, rest = sign, rest[found.end() :].lstrip()
    if kind != "value" and (relation in ("≤", "≥") or rest.startswith(("<", ">"))):
        raise InputError(f"is {quoted}, but {kind} is a plain number, with no ≤ or ≥")
    if rest.startswith(("<", ">")):
        sign = rest[0]
        raise InputError(f"is {quoted}, but a bound includes its number: type {sign}= for {sign}")
    rest = re.sub(r"^\((.*)\)$", r"\1", rest)
    rest = re.sub(rf"^([{SIGNS}])\s+", r"\1", rest)
    value = number_in(re.sub(rf"^([{SIGNS}]?)oo$", r"\1inf", rest))
    if value is None:
        examples = "3, -2.5, inf or <=3" if kind == "value" else "3, -2.5, inf or -inf"
        raise InputError(f"is {quoted}, which is not a number. Write it like {examples}")
    return Written(value, relation)
