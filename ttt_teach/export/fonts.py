"""Finds installed fonts for the characters that DejaVu Sans lacks."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

USUAL = "DejaVu Sans"


def families(words: str) -> list[str]:
    """DejaVu Sans, then whatever else `words` needs."""
    return list(dict.fromkeys([USUAL, *filter(None, map(_family, words))]))


def without_a_font(words: str) -> list[str]:
    # Joiners and direction marks have no shape to miss.
    visible = (each for each in dict.fromkeys(words) if unicodedata.category(each) != "Cf")
    return [character for character in visible if not _family(character)]


@cache
def _family(character: str) -> str | None:
    if character.isascii():
        return USUAL
    return next((name for name in _candidates() if ord(character) in _coverage(name)), None)


def _candidates() -> Iterator[str]:
    yield USUAL
    _add_new_fonts()
    names = {font.name for font in font_manager.fontManager.ttflist}
    # A last-resort font claims every character, and draws a box for each.
    real = (name for name in names if "lastresort" not in name.lower().replace(" ", ""))
    yield from sorted(real, key=lambda name: ("Sans" not in name, name))


@cache
def _add_new_fonts() -> None:
    """Matplotlib lists the fonts once, and never notices one that is installed later."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):  # Damaged, or made of bitmaps.
            font_manager.fontManager.addfont(path)


@cache
def _coverage(family: str) -> frozenset[int]:
    # Asking for a weight that the family lacks would log a complaint.
    weights = [font.weight for font in font_manager.fontManager.ttflist if font.name == family]
    weight = "normal" if {400, "normal"} & set(weights) else weights[0]
    try:
        wanted = font_manager.FontProperties(family=[family], weight=weight)
        font = FT2Font(font_manager.findfont(wanted, fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):
        return frozenset()
    return frozenset(font.get_charmap())
