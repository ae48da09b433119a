"""Importing these registers the engine's form of each function that would otherwise read rows."""

from infogain.engines import encoding, parting, ranking, scoring, trees

__all__ = ["encoding", "parting", "ranking", "scoring", "trees"]
