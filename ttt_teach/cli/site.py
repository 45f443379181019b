"""`ttt-teach site`: build the pages that need no install."""

from pathlib import Path
from typing import Annotated

import typer

from ttt_teach.site.building import build_site


def command(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write the site to.")
    ],
) -> None:
    """Build a site where anyone can solve a tree, play and practise, in a browser alone."""
    size = build_site(output)
    print(f"The site is in {output}: {size / 1e6:.1f} MB. Any file host can serve it.")
