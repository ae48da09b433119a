"""Sentences on scales, ticks and words."""

from infogain.data.dataset import Dataset
from infogain.data.derived import Tick, Word
from infogain.data.schema import Schema
from infogain.data.survey.forms import Form
from infogain.data.survey.ticks import MOST_ANSWERS
from infogain.models.model import Model
from infogain.wording import counted, in_sentence, listed, quoted, shortened


def form_remark(name: str, form: Form, data: Dataset | None) -> str:
    """What became of a column that is a scale, ticks or words. `data` has its attributes, if it is in use."""
    own = [field for field in data.schema.fields if field.source == name] if data else []
    texts = [quoted(field.match.text) for field in own if field.match]
    if form.kind == "scale":
        said = (
            f"From {quoted(form.order[0])} up to {quoted(form.order[-1])}."
            if form.order
            else "It has no steps."
        )
        if own and (others := own[0].levels[own[0].on_scale :]):
            said += f" Off the scale: {listed([quoted(label) for label in others], 3)}."
    elif form.kind == "ticks":
        said = f"A yes or no for each of {counted(len(texts), 'answer')}." if texts else "A list of answers."
        said += " Any rarer ones are left out." * (len(texts) == MOST_ANSWERS)
    elif texts:
        said = f"Of {counted(own[0].tries, 'word')} tried, it uses {listed(texts)}."
    else:
        said = "No word in it stands out from luck." if data and name != data.target else "Free text."
    return f"Guessed: {said[0].lower()}{said[1:]}" if form.guessed else said


def silent_texts(data: Dataset) -> str:
    """That some free texts in use gave no word. Empty if all gave some."""
    sources = {field.source for field in data.schema.fields}
    silent = (
        [] if data.engine else [quoted(t.column) for t in data.memory.mentions if t.column not in sources]
    )
    return f"No word in {listed(silent, 3, 'or')} stands out from luck." if silent else ""


def spoken(name: str, schema: Schema, width: int = 40) -> str:
    """A column or an attribute as it stands in a sentence, such as "ticking “Billing error”"."""
    matches = {field.name: field.match for field in schema.fields if field.match}
    scales = (field.name for field in schema.fields if field.is_scale)
    if (match := matches.get(name)) is None:
        is_question = "?" in name or (name.count(" ") > 1 and name in scales)
        return quoted(shortened(name, width)) if is_question else in_sentence(name, width)
    said = f"{'ticking' if isinstance(match, Tick) else 'writing'} {quoted(shortened(match.text, width))}"
    is_shared = sum(other.text == match.text for other in matches.values()) > 1
    return f"{said} under {quoted(shortened(match.column, width))}" if is_shared else said


def disclosed(*models: Model) -> str:
    """The ticks and words that a file of these models holds. Empty if they use none."""
    used = dict.fromkeys(model.schema.fields[index].match for model in models for index in model.used)
    said = []
    for kind, noun in (Word, "words from the free text"), (Tick, "ticked answers"):
        if texts := [quoted(match.text) for match in used if isinstance(match, kind)]:
            said.append(f"these {noun}: {listed(texts, len(texts))}")
    return f"The file holds {'; and '.join(said)}. It holds no other text of those columns." if said else ""
