"""Saves a tree or a search as a picture, a worked solution or a page."""

from pathlib import Path

from ttt_teach.errors import InputError, flag
from ttt_teach.export.dot import dot_source
from ttt_teach.export.drawing import chosen_scene, chosen_still, searched
from ttt_teach.export.page import stepper_page
from ttt_teach.export.pictures import pdf_bytes, png_bytes, svg_bytes
from ttt_teach.formats.files import FileName, as_path, require_writable, write_atomically
from ttt_teach.notation import listed
from ttt_teach.scenes.scene import Scene
from ttt_teach.scenes.stills import SearchStills
from ttt_teach.solution.worked import worked_solution
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace

MAX_PDF_PAGES = 500

_PICTURES = (".svg", ".png", ".pdf", ".dot")
KINDS = (*_PICTURES, ".md", ".html")
_TRACES_ONLY = {".md": "worked solution", ".dot": "Graphviz source"}
_OTHER_SPELLINGS = {".gv": ".dot", ".markdown": ".md", ".htm": ".html"}


def export(
    subject: object,
    path: FileName,
    *,
    step: int | None = None,
    blank: bool = False,
    every_step: bool = False,
    caption: bool = True,
) -> None:
    """Save a trace or a tree as .svg, .png, .pdf, .dot, .md or .html. The write is atomic.

    A trace is drawn solved, or at `step`, or `blank`; a tree is drawn blank. `every_step` makes
    a PDF with a page a step. Markdown is the worked solution, and HTML the whole stepper.
    """
    kind = checked_kind(path, step, blank, every_step, caption)
    if kind == ".html":
        search = subject if isinstance(subject, MonteCarlo) else searched(subject)
        data = stepper_page(search, step=0 if step is None else step).encode()
    elif isinstance(subject, MonteCarlo) and (every_step or kind in _TRACES_ONLY):
        lacking = _TRACES_ONLY.get(kind, "PDF of every step")
        raise InputError(
            f"Cannot export {path}: a Monte Carlo search has no {lacking}. "
            "Save all its steps as .html, or one step as .svg, .png or .pdf."
        )
    elif kind == ".md":
        data = worked_solution(searched(subject)).markdown.encode()
    elif every_step:
        data = _slides(searched(subject), caption)
    elif kind == ".dot":
        data = dot_source(chosen_still(subject, step, blank, caption)).encode()
    else:
        data = _picture(*chosen_scene(subject, step, blank, caption), kind)
    write_atomically(path, data)


def checked_kind(
    path: FileName, step: int | None, blank: bool, every_step: bool, caption: bool
) -> str:
    """The file's kind, once it is known that the options and the folder suit it."""
    file = as_path(path)
    if not (kind := kind_of(file)):
        raise InputError(f"Cannot export {file}: its name must end in {listed(KINDS, 'or')}.")
    views = {
        "a blank tree": (flag("blank", blank), _PICTURES),
        "one step": (step is not None, (*_PICTURES, ".html")),
        "a page for every step": (flag("every_step", every_step), (".pdf",)),
    }
    if len(asked := [words for words, (wanted, _) in views.items() if wanted]) > 1:
        raise InputError(f"Ask for {listed(asked, 'or')}, not for several at once.")
    views["leaving out the caption"] = not flag("caption", caption), _PICTURES
    for words, (wanted, kinds) in views.items():
        if wanted and kind not in kinds:
            raise InputError(f"Cannot export {file}: {words} needs {listed(kinds, 'or')}.")
    require_writable(path)
    return kind


def kind_of(file: Path) -> str | None:
    suffix = file.suffix.lower()
    return suffix if suffix in KINDS else _OTHER_SPELLINGS.get(suffix)


def _picture(scene: Scene, description: str, kind: str) -> bytes:
    if kind == ".pdf":
        return pdf_bytes([scene], description)
    return (svg_bytes if kind == ".svg" else png_bytes)(scene, description)


def _slides(trace: Trace, caption: bool) -> bytes:
    if len(trace) > MAX_PDF_PAGES:
        raise InputError(
            f"A PDF holds up to {MAX_PDF_PAGES} steps, and this search has {len(trace):,}. "
            "Export it as .html, or export single steps."
        )
    stills = list(map(SearchStills(trace).at, range(len(trace))))
    scenes = [(still if caption else still.uncaptioned()).scene() for still in stills]
    return pdf_bytes(scenes, stills[0].title)
