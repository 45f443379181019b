"""`ttt-teach export`: a tree or a position as a picture, a worked solution or a page."""

import sys
import warnings
from typing import Annotated

from typer import Option

from ttt_teach.cli.inputs import Request, takes_request
from ttt_teach.errors import InputError
from ttt_teach.notation import as_note


@takes_request
def command(
    request: Request,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help=".svg, .png, .pdf, .dot, .md or .html.")
    ],
    blank: Annotated[bool, Option("--blank", help="Draw the question, not the answer.")] = False,
    step: Annotated[
        int | None, Option(metavar="N", help="Draw this step, or open the HTML page at it.")
    ] = None,
    every_step: Annotated[bool, Option("--every-step", help="A PDF with a page a step.")] = False,
    no_caption: Annotated[bool, Option("--no-caption", help="Draw the tree alone.")] = False,
) -> None:
    """Save a search as a picture, a worked solution, or a page that holds the stepper."""
    # Here, so that --help does not wait for the painters.
    from ttt_teach.exports.exporting import checked_kind, export

    if request.reads(output):
        raise InputError(
            f"Cannot write {output}: it is the file that the tree is read from. "
            "Give -o another name."
        )
    checked_kind(output, step, blank, every_step, not no_caption)
    trace = request.search()
    with warnings.catch_warnings(record=True) as raised:
        export(trace, output, step=step, blank=blank, every_step=every_step, caption=not no_caption)
    for note in trace.notes:
        print(as_note(note), file=sys.stderr)
    for warning in raised:
        print(f"ttt-teach: {warning.message}", file=sys.stderr)
    print(f"Wrote {output}")
