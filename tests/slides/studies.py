"""Studies for the tests of slides and worksheets."""

from infogain.analysis.cache import Cache
from infogain.analysis.samples import FOR_TYPING, SAMPLES
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study

CACHE = Cache()


def sample_study(name):
    analysis = SAMPLES[name].analysis.changed("gradient.rounds", 6).changed("boosting.rounds", 3)
    return Study(sample_source(name), analysis, CACHE)


def typed_study(lines, **choices):
    """The study of lines of cells with spaces between them, and - for a blank. The last is the target."""
    rows = [["" if cell == "-" else cell for cell in line.split()] for line in lines]
    analysis = FOR_TYPING.changed("target.column", rows[0][-1])
    for path, value in choices.items():
        analysis = analysis.changed(path.replace("__", "."), value)
    return Study(Source("table.csv", rows), analysis, CACHE)


def awkward_study():
    rows = ["<i> $5 <!--", "<i> $9 <!--", "<i> $5 <!--", "& $9 >50K", "& $5 >50K", "& $9 <!--", "& $9 >50K"]
    return typed_study(["</script><b> \\frac <u>", *rows])
