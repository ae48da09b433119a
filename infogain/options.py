"""Declare an option once, as a field of a dataclass: `depth: int = option(1, "How deep…", least=1)`.

The field's type and its declaration give everything else. This module derives the checks on its value and
the keyword of a function. `estimators` derives a parameter, `analysis.links` a link's parameter,
`analysis.saved.choices` a name in the saved file, and `ui.widgets.setting` a control.
"""

import functools
import inspect
import textwrap
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from types import NoneType, UnionType
from typing import Any, ClassVar, Concatenate, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from infogain.errors import InputError, require_choice, require_switch, require_whole

Arguments = ParamSpec("Arguments")
Settings = TypeVar("Settings")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Option:
    """One choice that a user can make. Once released, its names, default and meaning never change."""

    doc: str  # The sentence that documents it.

    # What a function accepts: numbers from `least` up, or `above` a bound; and at `most` so much.
    least: float = 0
    above: float | None = None
    most: float | None = None
    needs_classes: bool = False  # It has no meaning where the target is an amount.
    needs_amounts: bool = False  # It has none where the target is classes.
    type_text: str = ""  # Its type in a docstring, if a caller gives another than the field holds.

    # What a link, a saved file and a control accept: numbers `between` two bounds, or one of `choices`.
    link: str = ""  # Its name in a link. Without one it has no link and no control.
    between: tuple[float, float] | None = None
    choices: Collection[str] = ()  # As a dict, it gives each choice's title too.
    saved: str = ""  # Its name in a saved file, if not that of the link or else of the field.
    saved_type: Any = None  # Its type in a saved file, if not that of the field.
    names_columns: bool = False  # Its value follows a column that is renamed or removed.

    # Its control.
    label: str = ""
    help: str | None = None
    unset: str = ""  # What an empty field says.
    side: Literal["left", "right"] = "left"  # In a Settings popover.
    clears: tuple[str, ...] = ()  # The link names of what a change puts back to its default.

    # `options_of` fills these in from the field.
    path: str = ""
    annotation: Any = None
    default: Any = None

    @property
    def name(self) -> str:
        """The name of its field, which is also its keyword."""
        return self.path.rpartition(".")[2]

    @property
    def is_optional(self) -> bool:
        """Whether it may be None."""
        return get_origin(self.annotation) in (Union, UnionType) and NoneType in get_args(self.annotation)

    @property
    def value_type(self) -> Any:
        """The type of any value but None."""
        return get_args(self.annotation)[0] if self.is_optional else self.annotation

    @property
    def literals(self) -> tuple[str, ...]:
        """The values that its type lists, if that is a Literal."""
        return get_args(self.value_type) if get_origin(self.value_type) is Literal else ()

    def suits(self, has_classes: bool) -> bool:
        """Whether it has a meaning for a target of classes, or else for an amount."""
        return not (self.needs_amounts if has_classes else self.needs_classes)

    def check(self, value: Any) -> None:
        """Raise an InputError unless a function accepts `value` for it."""
        if value is None and self.is_optional:
            return
        if self.literals:
            require_choice(self.name, value, self.literals)
        elif self.value_type is bool:
            require_switch(self.name, value)
        elif self.value_type is int:
            require_whole(self.name, value, int(self.least))
            if self.most is not None and value > self.most:
                raise InputError(f"{self.name} must be at most {self.most:,}.")
        elif self.value_type is float:
            self._check_decimal(value)

    def _check_decimal(self, value: Any) -> None:
        size: Any = value if isinstance(value, Real) else float("nan")
        if self.above is None:
            fits, wanted = size >= self.least, f"a number from {self.least} up"
        else:
            fits, wanted = size > self.above, f"above {self.above}"
        if self.most is not None:
            fits, wanted = fits and size <= self.most, f"{wanted} and at most {self.most}"
        if not fits or (self.most is None and size >= 1e300):
            raise InputError(f"{self.name} must be {wanted}, not {value!r}.")

    def plain(self, value: Any) -> Any:
        """An accepted value as Python's own type. A caller may give NumPy's numbers, or 1 for True."""
        is_unset = value is None and self.is_optional
        return self.value_type(value) if self.value_type in (bool, int, float) and not is_unset else value

    def numpydoc(self) -> str:
        """Its entry under "Parameters" in a docstring."""
        kind = f"{{{', '.join(map(repr, self.literals))}}}" if self.literals else self.value_type.__name__
        kind = self.type_text or kind
        head = f"{self.name} : {kind}{' or None' if self.is_optional else ''}, default={self.default!r}"
        return f"{head}\n{textwrap.indent(textwrap.fill(self.doc, 100), '    ')}"


def option(default: Any, doc: str, **details: Any) -> Any:
    """A dataclass field that declares an option. `details` are the attributes of `Option`."""
    return field(default=default, metadata={"option": Option(doc, **details)})


@functools.cache
def options_of(record: Any, prefix: str = "") -> tuple[Option, ...]:
    """The options of a dataclass, and of those nested in it, in the order of their fields."""
    found: list[Option] = []
    for member in fields(record):
        path, default = prefix + member.name, getattr(record, member.name)
        if declared := member.metadata.get("option"):
            saved = declared.saved or (
                record.saved_prefix + member.name if hasattr(record, "saved_prefix") else ""
            )
            found.append(replace(declared, saved=saved, path=path, annotation=member.type, default=default))
        else:
            found += options_of(default, f"{path}.")
    return tuple(found)


class ModelSettings:
    """The base of a dataclass that holds a fit's options. Making one checks every value."""

    saved_prefix: ClassVar[str]  # With a field's name, its name in a saved file.

    def __post_init__(self) -> None:
        record: type = type(self)
        for declared in options_of(record):
            declared.check(getattr(self, declared.name))


def documented(docstring: str | None, options: Iterable[Option]) -> str:
    """The `docstring`, with an entry for each option in place of its line "{options}"."""
    return inspect.cleandoc(docstring or "").replace("{options}", "\n".join(o.numpydoc() for o in options))


def bound_arguments(function: Callable, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """Every argument of a call by name, defaults included. A wrong call is a TypeError, as in Python."""
    try:
        call = inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        raise TypeError(f"{function.__qualname__}() {error}") from None
    call.apply_defaults()
    return call.arguments


def takes_options(
    settings: Callable[Arguments, Settings], positional: int = 0
) -> Callable[[Callable[[Any, Settings], Result]], Callable[Concatenate[Any, Arguments], Result]]:
    """Turn `fit(data, settings)` into `fit(data, first_option=…, second_option=…)`, with a real signature.

    The first `positional` options may be given by position, and the rest only by keyword.
    """

    def decorate(fit: Callable[[Any, Settings], Result]) -> Any:
        @functools.wraps(fit)
        def with_options(*args: Any, **kwargs: Any) -> Result:
            arguments = bound_arguments(with_options, *args, **kwargs)
            return fit(arguments.pop("data"), settings(**arguments))  # type: ignore[call-arg]

        own = inspect.signature(fit)
        parameters = [own.parameters["data"]]
        for place, parameter in enumerate(inspect.signature(settings).parameters.values()):
            kind = parameter.kind if place < positional else parameter.KEYWORD_ONLY
            parameters.append(parameter.replace(kind=kind))
        with_options.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {p.name: p.annotation for p in parameters}
        with_options.__annotations__["return"] = own.return_annotation
        with_options.__doc__ = documented(fit.__doc__, options_of(settings))
        return with_options

    return decorate
