"""Recognise labels that form a scale, such as Disagree, Neutral and Agree, and put them in order."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from infogain.data.survey.bands import band_order

MOST_STEPS = 25
_FEWEST_STEPS = 3

_OFF_SCALE = re.compile(
    r"(i )?(don't|dont|do not) (know|use( it| this)?|remember)( ?/.*| or .*)?|dk|not sure|unsure|unknown"
    r"|no (opinion|answer|response|comment)|n/?a|not (applicable|answered|asked|stated|specified|used)"
    r"|(i )?(does not|doesn't) apply|(i )?(can't|cannot) (say|choose|remember)|refused|declined|other"
    r"|(i )?(would |'d )?(prefer|rather) not (to )?(say|answer)|missing"
)
# How far an adverb moves an answer from the middle. With none, it is 3.
_STRENGTHS = {
    **dict.fromkeys(("slightly", "a little", "a bit", "mildly"), 1),
    **dict.fromkeys(("somewhat", "fairly", "moderately", "rather", "partly", "tend to", "probably"), 2),
    **dict.fromkeys(("quite", "mostly"), 2.5),
    "": 3,
    **dict.fromkeys(("very", "strongly", "highly", "much", "definitely"), 4),
    **dict.fromkeys(("extremely", "completely", "totally", "entirely", "fully", "very strongly"), 5),
    **dict.fromkeys(("not very", "not so", "not too", "not that", "not really"), -2),
    "not": -3,
    "not at all": -6,
}
_MIDDLE = r"neutral|neither( .* (n?or) .*)?|undecided|mixed|average|fair|ok|okay|acceptable|(about )?the same"
_QUALITIES = "likely|important|happy|helpful|interested|comfortable|familiar|clear|friendly|reliable|safe"
_QUALITIES += "|useful|confident|effective|concerned|worried|relevant|aware|well"
# The low and the high word of each kind of opinion.
_OPINIONS = (
    ("disagree", "agree"),
    ("dissatisfied|unsatisfied", "satisfied"),
    ("poor|bad", "good"),
    ("difficult|hard", "easy"),
    ("worse", "better"),
    ("negative", "positive"),
    ("oppose|disapprove", "support|favou?r|approve"),
    *((f"(un|in){quality}", quality) for quality in _QUALITIES.split("|")),
)
_VERDICTS = {
    **dict.fromkeys(("terrible", "awful", "not at all"), -6),
    "below average": -1,
    "fair": -0.5,
    "above average": 1,
    "great": 4.5,
    "excellent": 6,
    "outstanding": 7,
}
_ONCE, _OFTEN = "once (a|per) ", "(a few|several|2-3|multiple) times (a|per) "
# Scales whose steps are listed, lowest first.
_LADDERS = (
    (
        *("never", "almost never|very rarely|hardly ever", "rarely|seldom", "occasionally", "sometimes"),
        *("about half (of )?the time", "often|frequently|regularly", "usually|most of the time"),
        *("very (often|frequently)", "almost always", "always|all (of )?the time"),
    ),
    (
        *("never", "less often|rarely", f"yearly|annually|{_ONCE}year", f"{_OFTEN}year", "quarterly"),
        *("less than (monthly|once a month)", f"monthly|{_ONCE}month", f"fortnightly|{_OFTEN}month"),
        *("less than (weekly|once a week)", f"weekly|{_ONCE}week", f"{_OFTEN}week", "most days"),
        *(f"daily|every day|{_ONCE}day", f"{_OFTEN}day"),
    ),
    (
        *("xxs|2xs", "xs|(x|extra|very)[- ]?small|tiny", "s|small", "m|medium", "l|large|big"),
        *("xl|(x|extra|very)[- ]?large", "xxl|2xl|xx[- ]?large", "xxxl|3xl", "4xl"),
    ),
    ("none", "very low", "low", "medium|moderate|mid|middle|average", "high", "very high", "critical"),
    ("none", "mild", "moderate", "severe", "very severe"),
    ("not at all", "a little|slightly", "somewhat|moderately", "quite a (bit|lot)", "a lot|very( much)?",
     "a great deal|extremely"),
)  # fmt: skip
# A step that carries its own number, such as "1 - Very poor", "Very poor (1)" or just "2".
_NUMBERED = re.compile(r"\(?(\d\d?)\)?(?: ?[-–=.:)]? +(\D+))?|(\D+?) ?\((\d\d?)\)")

Place = Callable[[str], float | None]  # Where a plainly written label lies on one scale, if it is on it.


def _plain(label: str) -> str:
    return " ".join(label.lower().replace("’", "'").replace("_", " ").split()).rstrip(".")


def is_off_scale(label: str) -> bool:
    """Whether an answer declines to give a step, as "Don't know" does."""
    return bool(_OFF_SCALE.fullmatch(_plain(label)))


def _opinion_place(low: str, high: str, label: str) -> float | None:
    if found := re.fullmatch(rf"(?P<before>.*?) ?\b(?:(?P<low>{low})|{high})\b ?(?P<after>.*)", label):
        adverb = f"{found['before']} {found['after']}".strip()
        if (strength := _STRENGTHS.get(adverb)) is not None:
            return -strength if found["low"] else strength
    return _VERDICTS.get(label, 0 if re.fullmatch(_MIDDLE, label) else None)


def _ladder_place(steps: Sequence[str], label: str) -> float | None:
    return next((place for place, step in enumerate(steps) if re.fullmatch(step, label)), None)


_OPINION_PLACES: list[Place] = [partial(_opinion_place, *words) for words in _OPINIONS]
_PLACES: list[Place] = [*_OPINION_PLACES, *(partial(_ladder_place, steps) for steps in _LADDERS)]


def _by_words(labels: Sequence[str], scales: Sequence[Place], fewest: int) -> tuple[str, ...]:
    """The labels in the order of the first scale that has them all, on at least `fewest` of its steps."""
    plain = [_plain(label) for label in labels]
    for place in scales:
        if all(place(label) is not None for label in plain):
            places = [place(label) or 0 for label in plain]
            if len(set(places)) >= fewest:
                return tuple(label for _, label in sorted(zip(places, labels, strict=True)))
    return ()


def _by_numbers(labels: Sequence[str]) -> tuple[str, ...]:
    """The order of numbered steps. Their words must be a scale's, since "1 - North" is numbered too."""
    found = [match for label in labels if (match := _NUMBERED.fullmatch(label))]
    numbers = {match.string: int(match[1] or match[4]) for match in found}
    words = {match[2] or match[3]: numbers[match.string] for match in found if match[2] or match[3]}
    if len(set(numbers.values())) < len(labels) or not (order := _by_words(list(words), _PLACES, 2)):
        return ()
    return tuple(sorted(labels, key=numbers.__getitem__, reverse=words[order[0]] > words[order[-1]]))


def scale_order(labels: Sequence[str]) -> tuple[str, ...]:
    """The labels that are steps of a scale, lowest first. Empty unless all the others decline to answer."""
    steps = [label for label in labels if not is_off_scale(label)]
    if not _FEWEST_STEPS <= len(steps) <= MOST_STEPS:
        return ()
    return _by_words(steps, _PLACES, _FEWEST_STEPS) or _by_numbers(steps) or band_order(steps)


def is_opinion(steps: Sequence[str]) -> bool:
    """Whether steps run from a bad opinion up to a good one, as agreement and satisfaction do."""
    numbered = ((step, _NUMBERED.fullmatch(step)) for step in steps)
    words = [word for step, match in numbered if (word := (match[2] or match[3]) if match else step)]
    return bool(words) and _by_words(words, _OPINION_PLACES, 2) == tuple(words)
