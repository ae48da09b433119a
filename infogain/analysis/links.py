"""An analysis as the query parameters of a link. A released parameter keeps its meaning for good."""

from collections.abc import Mapping
from contextlib import suppress

from infogain.analysis.record import OPTIONS, Analysis
from infogain.analysis.spellings import UNREADABLE, Spelling, spelling_of

# By each parameter's name: its option; and the option's path in the record, with how its value is written.
LINKED = {option.link: option for option in OPTIONS if option.link}
SPELLINGS = {name: (option.path, spelling_of(option)) for name, option in LINKED.items()}
# An empty `target=` has always meant the column named "", which no table has, rather than no choice.
SPELLINGS["target"] = LINKED["target"].path, Spelling()


def read_link(link: Mapping[str, str], start: Analysis) -> Analysis:
    """`start` with the link's choices. A parameter that is unknown or unreadable is passed over."""
    analysis = start
    for name, (path, spelling) in SPELLINGS.items():
        with suppress(*UNREADABLE):
            analysis = analysis.changed(path, spelling.parse(link[name]))
    return analysis


def write_link(analysis: Analysis, start: Analysis) -> dict[str, str]:
    """The parameters that lead from `start` to `analysis`."""
    return {
        name: spelling.write(analysis.at(path))
        for name, (path, spelling) in SPELLINGS.items()
        if analysis.at(path) != start.at(path)
    }
