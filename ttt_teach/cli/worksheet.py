"""`ttt-teach worksheet`: printable problems, a different one for each student."""

import re
from typing import Annotated

from typer import Option

from ttt_teach.cli.inputs import FailHard, RightToLeft
from ttt_teach.errors import InputError, brief
from ttt_teach.notation import counted
from ttt_teach.practice.generator import Interval, Recipe
from ttt_teach.practice.key import problem_conventions

_SPAN = re.compile(r"\s*(\d{1,9})\s*(?:(?:[-–,:]|\.\.|to)\s*(\d{1,9})\s*)?")


def command(
    output: Annotated[
        str, Option("--output", "-o", metavar="DIR", help="The folder for the two PDFs.")
    ],
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same sheets.")
    ] = None,
    count: Annotated[int, Option(metavar="N", help="How many students.")] = 1,
    paper: Annotated[str, Option(metavar="A4|Letter", help="The paper size.")] = "A4",
    algorithm: Annotated[str, Option(metavar="NAME", help="alphabeta or minimax.")] = "alphabeta",
    prune_on_tie: Annotated[bool, Option(help="Cut when α ≥ β, or only when α > β.")] = True,
    fail_hard: FailHard = False,
    right_to_left: RightToLeft = False,
    root: Annotated[str, Option(metavar="max|min", help="Who moves first.")] = "max",
    depth: Annotated[int, Option(metavar="N", help="Plies to the deepest leaf.")] = 3,
    branching: Annotated[str | None, Option(metavar="N|N-M", help="Children of each node.")] = None,
    ragged: Annotated[bool, Option("--ragged", help="End some branches early.")] = False,
    cutoffs: Annotated[
        str | None, Option(metavar="N|N-M", help="How many cutoffs; by default at least one.")
    ] = None,
    deep_cutoff: Annotated[
        bool | None, Option("--deep-cutoff/--no-deep-cutoff", help="Require or forbid one.")
    ] = None,
    ties: Annotated[
        bool, Option(help="Make the tie rule matter, or make all leaves different.")
    ] = False,
    single_best_move: Annotated[
        bool,
        Option("--single-best-move/--several-best-moves", help="Several need --ties."),
    ] = True,
) -> None:
    """Write blank worksheets and a separate key, with a different tree on each page."""
    recipe = Recipe(
        problem_conventions(algorithm, prune_on_tie, fail_hard, right_to_left),
        depth=depth,
        branching=_span("--branching", branching),
        ragged=ragged,
        root=root,
        cutoffs=_span("--cutoffs", cutoffs),
        deep_cutoff=deep_cutoff,
        ties=ties,
        single_best_move=single_best_move,
    )
    from ttt_teach.exports.worksheets import write_set  # Here, so that --help is quick.

    written = write_set(output, recipe, seed, count, paper)
    print(f"{counted(count, 'sheet')}: {written.sheets}\nThe key: {written.key}")


def _span(option: str, text: str | None) -> int | Interval | None:
    if text is None:
        return None
    if not (found := _SPAN.fullmatch(text)):
        raise InputError(f"{option} takes a number or a range such as 2-3, not {brief(text)}.")
    return (int(found[1]), int(found[2])) if found[2] else int(found[1])
