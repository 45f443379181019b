"""Draws a tree or a search, or saves it as a picture, a worked solution or a page."""

from pathlib import Path

from ttt_teach.errors import InputError, flag
from ttt_teach.exports.output import Picture, scene_picture
from ttt_teach.exports.page import stepper_page
from ttt_teach.formats.files import FileName, as_path, require_writable, write_atomically
from ttt_teach.formats.reader import read_tree
from ttt_teach.games.checked import as_game
from ttt_teach.games.protocol import Game
from ttt_teach.notation import listed
from ttt_teach.scenes.frames import MonteCarloFrames, heading
from ttt_teach.scenes.scene import Scene, captioned
from ttt_teach.scenes.stills import CAPTION_WIDTH, SearchStills, Still, blank_still
from ttt_teach.scenes.svg import scene_svg
from ttt_teach.search.conventions import usual_search
from ttt_teach.solution.worked import worked_solution
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace, step_index

MAX_PDF_PAGES = 500
_TREE_WIDTH = 900  # A Monte Carlo search that is any wider is folded.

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
        from ttt_teach.exports.dot import dot_source  # It loads graphviz.

        data = dot_source(_chosen_still(subject, step, blank, caption)).encode()
    else:
        data = _picture(*_chosen_scene(subject, step, blank, caption), kind)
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
    if kind == ".svg":
        return scene_svg(scene, description).encode()
    from ttt_teach.exports.figures import pdf_bytes, png_bytes

    return pdf_bytes([scene], description) if kind == ".pdf" else png_bytes(scene, description)


def _slides(trace: Trace, caption: bool) -> bytes:
    from ttt_teach.exports.figures import pdf_bytes

    if len(trace) > MAX_PDF_PAGES:
        raise InputError(
            f"A PDF holds up to {MAX_PDF_PAGES} steps, and this search has {len(trace):,}. "
            "Export it as .html, or export single steps."
        )
    stills = list(map(SearchStills(trace).at, range(len(trace))))
    scenes = [(still if caption else still.uncaptioned()).scene() for still in stills]
    return pdf_bytes(scenes, stills[0].title)


def draw(
    subject: object, *, step: int | None = None, blank: bool = False, caption: bool = True
) -> Picture:
    """The picture that `export` would save, shown in a notebook.

    A search is drawn finished, or at `step`, or `blank`. A tree is drawn blank.
    """
    return scene_picture(*_chosen_scene(subject, step, blank, caption))


def _chosen_scene(
    subject: object, step: int | None, blank: bool, caption: bool
) -> tuple[Scene, str]:
    """The picture, and its description for a screen reader."""
    if not isinstance(subject, MonteCarlo) or flag("blank", blank):
        still = _chosen_still(subject, step, blank, caption)
        return still.scene(), still.description
    frames = MonteCarloFrames(subject, _TREE_WIDTH)
    index = step_index(subject, -1 if step is None else step)
    frame, place = frames.frame(index), f"{index:,} of {len(frames) - 1:,}"
    words = frames.heading, frame.sentence, f"Step {place} · {frame.counts}"
    title, *notes = words if flag("caption", caption) else ("",)
    scene = captioned(frame.tree, title, *notes, width=CAPTION_WIDTH)
    return scene, f"{frames.heading}; step {place}. {frame.sentence}"


def _chosen_still(subject: object, step: int | None, blank: bool, caption: bool) -> Still:
    if flag("blank", blank) and step is not None:
        raise InputError("A blank tree has no steps. Ask for one or the other.")
    if step is not None:
        trace = searched(subject)
        still = SearchStills(trace).at(step_index(trace, step))
    elif isinstance(subject, MonteCarlo):
        still = blank_still(subject.game, subject.root.state)
    elif not isinstance(subject, Trace):
        game = _game(subject)
        still = blank_still(game, game.initial)
    elif blank:
        setup = subject.setup
        still = blank_still(setup.game, setup.state, setup.depth, heading(subject))
    else:
        still = SearchStills(subject).solved()
    return still if flag("caption", caption) else still.uncaptioned()


def searched(subject: object) -> Trace:
    """The trace itself, or the usual search of a tree or a game."""
    return subject if isinstance(subject, Trace) else usual_search(_game(subject))


def _game(subject: object) -> Game:
    return read_tree(subject) if isinstance(subject, str | bytes) else as_game(subject)
