"""The choices of a saved file, made to hold on a table: the one it came from, or a later one."""

import io
from contextlib import suppress
from dataclasses import replace
from typing import Any

from infogain.analysis.cache import Cache
from infogain.analysis.loading import Loaded, load
from infogain.analysis.problem import set_up, takes_as_number
from infogain.analysis.record import FOR_UPLOADS, Analysis, Reading, Target, Weights
from infogain.analysis.saved.choices import analysis_of, choices_of
from infogain.analysis.saved.file import Saved
from infogain.analysis.sources import Source
from infogain.data.date_parts import PARTS
from infogain.errors import InputError
from infogain.models.kinds import MODEL_KINDS
from infogain.models.model import Model
from infogain.models.uplift.tree import UpliftTree
from infogain.reading import Table, read_table
from infogain.wording import label_text, listed, quoted

_AS_SAVED = Reading()


def carried_over(
    saved: Saved, source: Source, cache: Cache, max_mb: float = 500, chosen: Reading = _AS_SAVED
) -> Analysis:
    """The Analysis that fits a saved file's model again on the table in `source`.

    Whatever would be guessed otherwise on this table than on the first is fixed as it was there. `chosen`
    overrules the saved way of reading.
    """
    if saved.analysis and saved.was_made_on(source.digest):
        analysis = replace(saved.analysis, reading=overlaid(saved.analysis.reading, chosen))
        # A sample sets columns aside that an upload of the same bytes would not.
        loaded = load(source, analysis.reading, cache, max_mb)
        return _using(dict.fromkeys(saved.set_aside, False), analysis, loaded, cache)
    analysis, schema = saved.analysis or _implied(saved.model), saved.model.table_schema
    loaded = found_in(saved, source, cache, max_mb, chosen)
    held_out_by = analysis.hold_out.column if analysis.hold_out.by != "random" else None
    roles = [schema.target, analysis.weights.column, held_out_by, analysis.unit]
    if isinstance(saved.model, UpliftTree):
        analysis = _of_experiment(analysis, saved.model)
        roles.append(analysis.compared.column)
    if absent := [quoted(name) for name in roles if name and name not in loaded.profiles]:
        raise InputError(f"The table lacks {listed(absent)}, so the model cannot be fitted on it again.")
    loaded = load(source, _as_written(saved, loaded, max_mb), cache, max_mb)
    analysis = _with_same_forms(replace(analysis, reading=loaded.reading), saved.model, loaded)
    loaded = load(source, analysis.reading, cache, max_mb)
    column = loaded.profiles[schema.target]
    if takes_as_number(column, analysis.target) != schema.is_numeric:
        analysis = analysis.changed("target.taken_as", "number" if schema.is_numeric else "classes")
    if saved.analysis and len(schema.classes) == 2 and not (saved.cuts or saved.model.predicts_effect):
        analysis = analysis.changed("target.event", schema.class_names[saved.event_index])
    if saved.analysis:
        in_use = set(schema.columns) - set(saved.set_aside)
    else:
        dates = [name for name, column in loaded.profiles.items() if column.kind == "date"]
        in_parts = [d for d in dates if any(f"{d} {p.title}" in schema.attributes for p in PARTS.values())]
        analysis = replace(analysis, date_parts=tuple(d for d in in_parts if d not in schema.attributes))
        in_use = {*(field.source for field in schema.fields), *analysis.date_parts}
    # A column that is new may be one that gives the answer away, such as last month's prediction.
    wanted = {name: name in in_use for name in loaded.profiles if name not in roles}
    return _using(wanted, analysis, loaded, cache)


def _using(wanted: dict[str, bool], analysis: Analysis, loaded: Loaded, cache: Cache) -> Analysis:
    """The analysis with each of these columns in use or not as `wanted`, where it would be otherwise."""
    unused = set_up(loaded, analysis, cache).unused
    use = {name: is_used for name, is_used in wanted.items() if is_used == (name in unused)}
    return replace(analysis, use=tuple((dict(analysis.use) | use).items()))


def _with_same_forms(analysis: Analysis, model: Model, loaded: Loaded) -> Analysis:
    """The analysis with each column that the model uses as a scale, ticks, words or labels, as it was."""
    types, orders, forms = (
        dict(analysis.reading.types),
        dict(analysis.orders),
        loaded.as_chosen(analysis).table.forms,
    )
    for field in (model.schema.fields[index] for index in model.used):
        name, form = field.source, forms.get(field.source)
        if name not in loaded.profiles or field.source_kind != "category":
            continue
        if field.is_scale:
            steps = tuple(map(label_text, field.levels[: field.on_scale]))
            if not form or tuple(step for step in form.order if step in steps) != steps:
                orders[name] = steps
        elif field.match and not (form and form.kind == field.match.form):
            types[name] = field.match.form
        elif form and not field.match:
            types[name] = "category"
    return replace(analysis.changed("reading.types", tuple(types.items())), orders=tuple(orders.items()))


def _of_experiment(analysis: Analysis, tree: UpliftTree) -> Analysis:
    """The choices with the groups, goal and event of an uplift tree, so that none is guessed anew."""
    action, chosen = tree.action, analysis.compared
    groups: dict[str, Any] = {
        "before": chosen.before or action.control,
        "after": chosen.after or action.treated,
    }
    compared = replace(chosen, column=action.column, at_random=True, goal=action.goal, **groups)
    event = None if tree.event is None else label_text(tree.event)
    return replace(analysis, compared=compared).changed("target.event", event)


def _implied(model: Model) -> Analysis:
    """The choices that can be told from a model alone. Settings beyond the controls' range are dropped."""
    schema = model.table_schema
    analysis = replace(
        FOR_UPLOADS,
        target=Target(
            schema.target,
            taken_as="number" if schema.is_numeric else "classes",
            together=schema.outcome.members[1] if schema.outcome.members else (),
        ),
        weights=Weights(schema.weight or schema.count, schema.count is not None),
        unit=schema.unit,
    )
    if model.predicts_effect:
        return analysis
    analysis, field = analysis.changed("decision.model", model.kind), MODEL_KINDS[model.kind].settings_field
    fitted = analysis.changed(field, replace(analysis.at(field), **model.known_settings()))
    with suppress(InputError):
        return analysis_of(choices_of(fitted))
    return analysis


def overlaid(reading: Reading, chosen: Reading) -> Reading:
    """`reading`, overruled by whatever is set in `chosen`."""
    return replace(reading, **{name: getattr(chosen, name) for name in chosen.arguments()})


def layouts(reading: Reading) -> list[Reading]:
    """The saved way to find the table in a file, and then plainer ones: an export can change its form."""
    plain = replace(reading, sheet=None, encoding=None, separator=None, header_row=None)
    return list(dict.fromkeys([reading, replace(reading, sheet=None), plain]))


def _reading_of(saved: Saved) -> Reading:
    """The saved way of reading. For a model saved alone, it is what its columns' notations show."""
    if saved.analysis:
        return saved.analysis.reading
    notations = saved.model.notations
    return Reading(
        fill_down=any(own.filled_by for own in notations.values()) or None,
        merge_spellings=any(own.merged for own in notations.values()) or None,
        codes=tuple((name, own.codes) for name, own in notations.items() if own.codes),
    )


def found_in(
    saved: Saved, source: Source, cache: Cache, max_mb: float, chosen: Reading = _AS_SAVED
) -> Loaded:
    """The table by the first layout that shows a column of the model, or else by the plainest."""
    wanted, reading = {*saved.needed, saved.model.schema.target}, _reading_of(saved)
    *first, last = (overlaid(layout, chosen) for layout in layouts(reading))
    for layout in first:
        with suppress(InputError):
            if wanted & (loaded := load(source, layout, cache, max_mb)).profiles.keys():
                return loaded
    return load(source, last, cache, max_mb)


def _as_written(saved: Saved, loaded: Loaded, max_mb: float) -> Reading:
    """A reading with the first file's types, and its decimal mark and day order where this one is unclear."""
    reading, schema, guessed = loaded.reading, saved.model.schema, loaded.table.notations
    of_target = {schema.target: saved.target_notation} if saved.target_notation else {}
    written = saved.model.notations | of_target
    kinds = {field.name: field.kind for field in schema.fields if not field.derived}
    kinds |= {name: notation.kind for name, notation in written.items()}
    types = {name: kind for name, kind in kinds.items() if name in guessed and guessed[name].kind != kind}
    reading = replace(reading, types=tuple((dict(reading.types) | types).items()))
    if not isinstance(content := loaded.source.content, bytes) or loaded.source.engine:
        return reading
    alike = None
    for option in ("decimal", "day_first"):
        first = {name: getattr(notation, option) for name, notation in written.items() if name in guessed}
        differ = [
            name for name, value in first.items() if value not in (None, getattr(guessed[name], option))
        ]
        if differ and getattr(reading, option) is None:
            # Reading like the first file keeps its way unless this file plainly shows another.
            like = Table(loaded.table.frame, notations=written)
            alike = alike or read_table(
                io.BytesIO(content), like=like, max_mb=max_mb, **loaded.reading.arguments()
            )
            ways = {getattr(alike.notations[name], option) for name in first} - {None}
            if len(ways) == 1:
                reading = replace(reading, **{option: ways.pop()})
    return reading
