"""Matches and their score, the computer opponents, reviews and tournaments."""
