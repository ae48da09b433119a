"""The wording of a model's conditions."""

from infogain.data.phrases import Phrases
from infogain.errors import InputError
from infogain.models.model import Model


def phrases_of(model: Model, width: int = 60) -> Phrases:
    """Phrases that know the model's training rows, unless it was saved without them."""
    try:
        return Phrases(model.data, width)
    except InputError:
        return Phrases(None, width)
