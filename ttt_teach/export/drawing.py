"""One still of a tree or a search, for a notebook or a file."""

from ttt_teach.errors import InputError, flag
from ttt_teach.export.output import Picture
from ttt_teach.export.pictures import warn_of_boxes
from ttt_teach.formats.reader import read_tree
from ttt_teach.games.checked import as_game
from ttt_teach.games.protocol import Game
from ttt_teach.scenes.frames import MonteCarloFrames, heading
from ttt_teach.scenes.scene import Scene, captioned
from ttt_teach.scenes.stills import SearchStills, Still, blank_still
from ttt_teach.search.conventions import usual_search
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace, step_index

_CAPTION_WIDTH = 660


def draw(
    subject: object, *, step: int | None = None, blank: bool = False, caption: bool = True
) -> Picture:
    """The picture that `export` would save, shown in a notebook.

    A search is drawn finished, or at `step`, or `blank`. A tree is drawn blank.
    """
    scene, description = chosen_scene(subject, step, blank, caption)
    warn_of_boxes([scene])
    return Picture(scene, description)


def chosen_scene(
    subject: object, step: int | None, blank: bool, caption: bool
) -> tuple[Scene, str]:
    """The picture, and its description for a screen reader."""
    if not isinstance(subject, MonteCarlo) or flag("blank", blank):
        still = chosen_still(subject, step, blank, caption)
        return still.scene(), still.description
    reel, index = MonteCarloFrames(subject), step_index(subject, -1 if step is None else step)
    frame, place = reel.frame(index), f"{index:,} of {len(reel) - 1:,}"
    words = reel.heading, frame.sentence, f"Step {place} · {frame.counts}"
    title, *notes = words if flag("caption", caption) else ("",)
    scene = captioned(frame.tree, title, *notes, width=_CAPTION_WIDTH)
    return scene, f"{reel.heading}; step {place}. {frame.sentence}"


def chosen_still(subject: object, step: int | None, blank: bool, caption: bool) -> Still:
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
