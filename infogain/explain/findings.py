"""Results as plain sentences, for the pages and the report alike."""

from infogain.data.dataset import Dataset
from infogain.wording import number_text, quoted

SCORE_NAMES = {
    "entropy": "gain",
    "gain_ratio": "gain ratio",
    "gini": "Gini gain",
    "error": "drop in error",
    "variance": "variance removed",
}


def one_class(data: Dataset) -> str:
    """Why there is nothing to predict, if the target never varies. Otherwise empty."""
    if data.varies:
        return ""
    if data.schema.is_numeric:
        only = f"one value, {number_text(data.to_memory().y[0])}"
    else:
        only = f"one class, {quoted(data.classes[int(data.class_counts.argmax())])}"
    return f"The target {quoted(data.target)} has only {only}, so there is nothing to predict."
