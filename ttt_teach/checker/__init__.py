"""Checks a learner's own search by what it does, and names the mistake."""

from ttt_teach.checker.checking import check
from ttt_teach.checker.report import Report

__all__ = ["Report", "check"]
