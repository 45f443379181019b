"""Trees as people type them, in the JSON files here. All are model-written and model-labelled."""

import json
from pathlib import Path

import pytest


def texts(name):
    return json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def each_text(name, keep=lambda case: True):
    cases = [case for case in texts(name) if keep(case)]
    return pytest.mark.parametrize("case", cases, ids=[ascii(c["text"][:50]) for c in cases])
