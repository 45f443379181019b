import pytest

from ttt_teach.checker import cs50, examination


@pytest.fixture(autouse=True)
def no_time_budget(monkeypatch):
    """A busy machine must not change which cases are run."""
    monkeypatch.setattr(examination, "SECONDS", 600)
    monkeypatch.setattr(cs50, "_RULE_SECONDS", 600)
