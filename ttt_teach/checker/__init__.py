"""Checks a learner's own search by what it does, and names the mistake."""

from ttt_teach.checker.examination import check
from ttt_teach.checker.report import Report

__all__ = ["Report", "check"]
