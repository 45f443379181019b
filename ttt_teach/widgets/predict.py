"""A question to answer before looking, which then gives the reason."""

import anywidget
import traitlets

from ttt_teach.practice.predictions import question
from ttt_teach.scenes.scene import Scene, paragraph, stacked
from ttt_teach.web.assets import script, stylesheet
from ttt_teach.widgets.still import HasStill

_STILL_WIDTH = 760


class Predict(HasStill, anywidget.AnyWidget):
    """Asks one of the lessons' questions, by its name."""

    _esm = script("predict_widget.js")
    _css = stylesheet("predict.css")

    _text = traitlets.Unicode().tag(sync=True)
    _choices = traitlets.List(traitlets.Dict()).tag(sync=True)

    def __init__(self, name: str) -> None:
        text, choices = question(name)
        super().__init__(_text=text, _choices=[choice._asdict() for choice in choices])

    def _still(self) -> Scene:
        lines = [paragraph(f"Predict: {self._text}", _STILL_WIDTH, "value-start")]
        lines += [paragraph(f"○ {choice['text']}", _STILL_WIDTH) for choice in self._choices]
        return stacked([*lines, paragraph("Run this cell to answer.", _STILL_WIDTH, "note-start")])

    def _summary(self) -> str:
        return self._text
