"""Random tables, both clean and as some tool might have written them."""

import csv
import io
from typing import NamedTuple

import numpy as np
import pandas as pd

LAYOUTS = [
    *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d", "%d %b %Y", "%B %d, %Y", "%d/%m/%y"),
    *("%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%Y-%m-%d %H:%M:%S+00:00"),
]


class Written(NamedTuple):
    """`texts` has the cells of `clean` as they stand in the file."""

    clean: pd.DataFrame
    texts: pd.DataFrame
    separator: str
    encoding: str

    def file(self, rows=slice(None), columns=slice(None)):
        texts, file = self.texts.iloc[rows, columns], io.StringIO()
        csv.writer(file, delimiter=self.separator).writerows([texts.columns, *texts.to_numpy()])
        return file.getvalue().encode(self.encoding)


def written_table(seed, rows=160):
    """The columns of decimals all have three places, so a few rows of them cannot show the decimal mark."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    layout, comma = LAYOUTS[seed % len(LAYOUTS)], pick(False, True)
    minutes = random.integers(0, 1440, rows) if "%M" in layout else np.zeros(rows, dtype=int)
    clean = pd.DataFrame(
        {
            "size": np.round(random.lognormal(2, 2, rows), 3),
            "balance": np.round(random.normal(0, 3000, rows), 2),
            "share": random.integers(0, 1000, rows) / 1000,
            "when": pd.Timestamp("2022-01-01")
            + pd.to_timedelta(random.integers(0, 1000, rows) * 1440 + minutes, unit="min"),
            "clock": pd.to_datetime(random.integers(0, 1440, rows), unit="m").time,
            "wait": pd.to_timedelta(random.integers(0, 200_000, rows), unit="s"),
            "code": random.choice(["007", "07", "7", "010"], rows),
            "town": random.choice(["Köln", "St. John's", "a, b", "York"], rows),
            "member": random.choice(["TRUE", "FALSE"], rows),
        }
    )
    signal = sum((clean[name].rank(pct=True) > 0.5) * random.uniform(0.5, 1) for name in clean)
    clean = clean.mask(random.random(clean.shape) < 0.08)

    def number(value, digits, grouped=False):
        text = f"{value:{',' if grouped else ''}.{digits}f}"
        return text.translate(str.maketrans(",.", ".,")) if comma else text

    money, negative = pick("{}", "${}", "{} €"), pick("-{}", "({})", "{}-")
    clock, absent, pad = (
        pick("%H:%M", "%H:%M:%S", "%I:%M %p"),
        pick("", "NA", "N/A", "NULL"),
        pick("{}", " {} "),
    )
    writers = {
        "size": lambda v: number(v, 3, grouped=True),
        "balance": lambda v: (negative if v < 0 else "{}").format(money.format(number(abs(v), 2, True))),
        "share": lambda v: f"{number(v * 100, 1)}%",
        "when": lambda v: v.strftime(layout),
        "clock": lambda v: v.strftime(clock),
        "wait": lambda v: f"{v.days * 24 + v.seconds // 3600}:{v.seconds // 60 % 60:02}:{v.seconds % 60:02}",
    }
    texts = {
        name: [absent if pd.isna(v) else pad.format(writers.get(name, str)(v)) for v in clean[name]]
        for name in clean
    }
    clean["y"] = texts["y"] = np.array(["low", "mid", "top"])[pd.qcut(signal, 2 + seed % 2, labels=False)]
    separator = pick(";", "\t") if comma else pick(",", ";", "\t", "|")
    return Written(clean, pd.DataFrame(texts), separator, pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))
