"""Everything that a stepper shows, a frame for each step, cut into pages for the browser."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from ttt_teach.scenes.packing import Parts
from ttt_teach.scenes.scene import Scene


class Frame(NamedTuple):
    sentence: str
    counts: str
    tree: Scene
    jumps: tuple[int | None, ...]  # Where each of the reel's jump buttons leads, if anywhere.
    line: int | None = None  # In the reel's source.
    position: Scene | str | None = None  # A board, or the state as text.
    windows: Scene | None = None


class Jump(NamedTuple):
    """A button that leaps ahead."""

    label: str
    name: str  # For a screen reader; it contains the label.
    key: str


class Frames(ABC):
    heading: str
    source: list[str]
    notes: Sequence[str] = ()
    jumps: tuple[Jump, ...]
    panel_name = "α and β of each node on the current path"  # What the frames' `windows` show.

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def frame(self, index: int) -> Frame: ...

    def cover(self, page_size: int) -> dict[str, Any]:
        """What stays the same on every page."""
        return {
            "heading": self.heading,
            "notes": list(self.notes),
            "source": self.source,
            "panelName": self.panel_name,
            "jumps": [jump._asdict() for jump in self.jumps],
            "steps": len(self),
            "pageSize": page_size,
        }

    def page(self, number: int, page_size: int) -> dict[str, Any]:
        """A list for each field of the frames: like next to like compresses best."""
        parts = Parts()
        indices = range(number * page_size, min(len(self), (number + 1) * page_size))
        frames = {field: list[Any]() for field in Frame._fields}
        for index in indices:
            frame = self.frame(index)
            distances = tuple(None if to is None else to - index for to in frame.jumps)
            for field, part in zip(Frame._fields, frame._replace(jumps=distances), strict=True):
                frames[field].append(parts.add(part) if isinstance(part, Scene) else part)
        return {"number": number, "frames": frames, **parts.tables}
