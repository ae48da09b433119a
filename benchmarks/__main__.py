"""Run every benchmark, or those named: `python -m benchmarks peers reading`."""

import os
import platform
import sys

os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

from benchmarks import (
    adjusting,
    change,
    coverage,
    dashboard,
    engines,
    handing_on,
    handouts,
    keeping,
    memory,
    pushed_down,
    quality,
    ranking,
    reading,
    released,
    scorecard,
    steps,
    surveys,
    trees,
    uplift,
    waits,
)

PARTS = {
    "peers": engines.peers,
    "trees": trees.trees,
    "quality": quality.quality,
    "ranges": quality.ranges,
    "gradient": quality.gradient,
    "scorecard": scorecard.scorecard,
    "coverage": coverage.coverage,
    "false_drivers": ranking.false_drivers,
    "adjusting": adjusting.adjusting,
    "uplift": uplift.uplift,
    "surveys": surveys.surveys,
    "change": change.change,
    "reading": reading.reading,
    "shapes": engines.shapes,
    "unkind": engines.unkind,
    "scaling": engines.scaling,
    "sql": handing_on.sql,
    "scoring": handing_on.scoring,
    "saved": keeping.saved,
    "score": keeping.score,
    "handouts": handouts.handouts,
    "dashboard": dashboard.dashboard,
    "memory": memory.memory,
    "steps": steps.steps,
    "engines": pushed_down.files,
    "servers": pushed_down.servers,
    "waits": waits.waits,
    "released": released.released,
    "gradient_speed": released.gradient_speed,
}

if __name__ == "__main__":
    print(
        f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores, one thread in use"
    )
    for name in sys.argv[1:] or PARTS:
        print(f"\n## {name}\n")
        PARTS[name]()
