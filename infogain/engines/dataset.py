"""A name for annotations alone. Rows in an engine are a plain Dataset with a `SqlBackend`."""

from typing import NewType

from infogain.data.dataset import Dataset

EngineDataset = NewType("EngineDataset", Dataset)
