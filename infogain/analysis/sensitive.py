"""Tell from a column's name or labels that it may hold a person's sex, age or ethnicity."""

import re
import unicodedata
from collections.abc import Iterable

from infogain.data.fields import Field
from infogain.models.model import Model
from infogain.wording import label_text


def _any_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SEX = _any_of("sex gender geschlecht geslacht sexe sexo sesso male female woman women")
_SEX_LABELS = _any_of("male female woman women man men mannlich weiblich homme femme hombre mujer")
_TITLES, _SEX_LETTERS = _any_of("mr mrs ms miss herr frau"), _any_of("m f")
_AGE = _any_of("age aged alter edad idade leeftijd")
_BIRTH = _any_of(
    "dob yob birthdate birthday birthyear dateofbirth agegroup ageband agerange geburtsdatum geburtsjahr "
    "altersgruppe naissance nacimiento seniorcitizen"
)
_ETHNICITY = _any_of("ethnicity ethnic ethnie ethnicgroup etnia racial hispanic nationality caste")
_ETHNIC_LABELS = _any_of("asian hispanic latino latina caucasian african maori aboriginal indigenous")
# An age or a race is a person's only if the rest of the name is made of such words.
_OF_A_PERSON = _any_of(
    "customer cust client applicant borrower employee patient person member user driver driv drv holder "
    "policyholder policy insured respondent student owner head spouse partner buyer passenger your what is "
    "group band bracket range bucket bin category cat class code in years year yrs yr at of the current "
    "application entry diagnosis hire signup cd q"
)
_MOST_LABELS = 40


def _words(text: str) -> set[str]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", plain)}


def looks_like(field: Field) -> str:
    """Which of "sex", "age" and "ethnicity" a column seems to hold; empty for none of them."""
    name = _words(field.source)
    labels = [_words(label_text(level)) for level in field.levels[:_MOST_LABELS]]
    said = set().union(*labels)
    by_letter = said >= _SEX_LETTERS and len(said) <= 4 and not said & {"s", "l"}
    if name & _SEX or len(said & _SEX_LABELS) > 1 or len(said & _TITLES) > 1 or by_letter:
        return "sex"
    is_born = bool(name & {"birth", "born"})
    is_place = bool(name & {"country", "place"})
    if name & _BIRTH or (is_born and name <= _OF_A_PERSON | {"birth", "born", "date", "days", "dt"}):
        return "age"
    if (
        (name & _AGE and name <= _AGE | _OF_A_PERSON)
        or {"senior", "citizen"} <= name
        or {"how", "old"} <= name
    ):
        return "age"
    is_race = "race" in name and name <= _OF_A_PERSON | {"race"}
    is_origin = (is_place and (is_born or "native" in name)) or {"foreign", "worker"} <= name
    by_labels = len(said & _ETHNIC_LABELS) > 0 and bool(said & {"white", "black", "caucasian"})
    return "ethnicity" if name & _ETHNICITY or is_race or is_origin or by_labels else ""


def sensitive_in(models: Iterable[Model | None]) -> dict[str, str]:
    """For each column that the models use and that looks like sex, age or ethnicity, which of them."""
    fields = (model.schema.fields[index] for model in models if model for index in model.used)
    return {field.source: trait for field in fields if (trait := looks_like(field))}
