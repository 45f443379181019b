import pytest

from ttt_teach.checker import cs50_rules, examination


@pytest.fixture(autouse=True)
def no_time_budget(monkeypatch):
    """A busy machine must not change which cases are run."""
    monkeypatch.setattr(examination, "SECONDS", 600)
    monkeypatch.setattr(cs50_rules, "_SECONDS", 600)
