"""A different problem for each student, as two PDFs: the blank sheets, and their key."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from matplotlib.backends.backend_pdf import PdfPages

from ttt_teach.errors import InputError, as_seed, one_of, whole_number
from ttt_teach.export.painter import plain_matplotlib
from ttt_teach.export.sheet_pages import PAPERS, Page
from ttt_teach.formats.files import FileName, make_folder, require_writable, write_together
from ttt_teach.notation import counted
from ttt_teach.practice.generator import generate
from ttt_teach.practice.key import Key
from ttt_teach.practice.recipe import Recipe
from ttt_teach.practice.rules import Rules

MOST_SHEETS = 500
_MOST_MISSES = 60  # In a row.
_TOO_LARGE = (
    "The trees are too large to leave room for writing on one page. "
    "Lower depth or branching, or make them ragged."
)


class Worksheets(NamedTuple):
    sheets: Path
    key: Path
    seeds: tuple[int, ...]  # Of each sheet's problem.


def write_worksheets(
    folder: FileName,
    *,
    seed: int | None = None,
    count: int = 1,
    paper: str = "A4",
    algorithm: str = "alphabeta",
    prune_on_tie: bool = True,
    fail_hard: bool = False,
    right_to_left: bool = False,
    **constraints: Any,
) -> Worksheets:
    """Write `sheets-SEED.pdf` and `key-SEED.pdf`, each of `count` pages, on A4 or Letter.

    `constraints` are those of `random_tree`. No two sheets have the same tree.
    """
    recipe = Recipe.of(Rules(algorithm, prune_on_tie, fail_hard, right_to_left), constraints)
    return write_set(folder, recipe, seed, count, paper)


def write_set(
    folder: FileName,
    recipe: Recipe,
    seed: int | None,
    count: int,
    paper: str,
    on_page: Callable[[], object] = lambda: None,
) -> Worksheets:
    seed, count = as_seed(seed), whole_number("count", count, 1, MOST_SHEETS)
    problems = _distinct_pages(recipe, seed, one_of("paper", paper, PAPERS))
    pages = [next(problems) for _ in range(count)]
    place = make_folder(folder)
    paths = place / f"sheets-{seed}.pdf", place / f"key-{seed}.pdf"
    for path in paths:
        require_writable(path)
    sheets, key = io.BytesIO(), io.BytesIO()
    undated = {"CreationDate": None}  # So that the same seed gives the same file.
    with (
        plain_matplotlib(),
        PdfPages(sheets, metadata={"Title": "Worksheets", **undated}) as blank,
        PdfPages(key, metadata={"Title": "Key to the worksheets", **undated}) as filled,
    ):
        for number, page in enumerate(pages, 1):
            blank.savefig(page.blank(f"Sheet {number}"))
            filled.savefig(page.answers(f"Key to sheet {number} of set {seed}"))
            on_page()
    write_together({paths[0]: sheets.getvalue(), paths[1]: key.getvalue()})
    return Worksheets(*paths, tuple(page.seed for page in pages))


def _distinct_pages(recipe: Recipe, seed: int, paper: str) -> Iterator[Page]:
    """Each has a seed of its own, drawn so that sets with neighbouring seeds do not overlap."""
    random, seen, misses = Random(seed).random, set[str](), 0
    has_one_shape = len(set(recipe.children)) == 1 and not recipe.ragged
    while misses < _MOST_MISSES:
        own_seed = int(random() * 10**6)
        tree = generate(recipe, own_seed)
        call = recipe.call(own_seed, "exam")
        page = Page.of(Key(tree, recipe.rules), paper, own_seed, call)
        if page.fits and str(tree.nested) not in seen:
            seen.add(str(tree.nested))
            misses = 0
            yield page
        elif has_one_shape and not seen:
            break
        else:
            misses += 1
    if not seen:
        raise InputError(_TOO_LARGE)
    raise InputError(
        f"Only {counted(len(seen), 'different tree')} could be found that fit the constraints and "
        "the page. Lower count, or relax the constraints."
    )
