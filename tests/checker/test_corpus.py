import random
from typing import get_args

import pytest

from tests.checker.corpus import PROGRAMS
from ttt_teach.checker import check
from ttt_teach.checker.mistakes import Mistake
from ttt_teach.scenes.frames import SearchFrames


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_gets_its_verdict(name):
    random.seed(name)  # Some programs shuffle their moves.
    program = PROGRAMS[name]
    report = check(program.load(), program.task, program.prune_on_tie)
    assert report.mistake == program.mistake, report
    assert report.passed == (program.mistake is None)
    if not report.passed:
        assert "\nHint: " in report.message
    for trace in filter(None, (report.trace, report.reference)):
        assert SearchFrames(trace, 900).frame(len(trace) - 1).tree.layers
        for step in trace:
            assert step.text.endswith(".")
            assert trace.replay.source[trace.replay.marks(step).lines[0]].strip()


def test_corpus_holds_every_mistake():
    assert {program.mistake for program in PROGRAMS.values()} == {None, *get_args(Mistake)}
