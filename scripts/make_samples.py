"""Write the two made-up samples for the plane into data/: `python -m scripts.make_samples`."""

import math
import random
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "data"


def ten_points() -> str:
    """No single cut parts the signs. AdaBoost's three stumps do, and no round has a tie for the best."""
    heights, signs = (3, 7, 5, 2, 8, 4, 6, 9, 1, 10), "+++-+--+--"
    points = enumerate(zip(heights, signs, strict=True), 1)
    lines = [f"P{x},{x},{y},{'plus' if sign == '+' else 'minus'}\n" for x, (y, sign) in points]
    return "Point,x1,x2,Sign\n" + "".join(lines)


def circle() -> str:
    """500 points in a square, 61% of which lies in a circle. The circle's edge is a little blurred."""
    chance, lines = random.Random(1), []  # Of its methods, only random() is the same in every Python.
    for _ in range(500):
        x, y = (round(10 * chance.random(), 2) for _ in range(2))
        radius = 4.4 + 0.3 * (chance.random() - chance.random())
        lines.append(f"{x:.2f},{y:.2f},{'inside' if math.hypot(x - 5, y - 5) < radius else 'outside'}\n")
    return "x1,x2,Side\n" + "".join(lines)


FILES = {"ten_points.csv": ten_points, "circle.csv": circle}

if __name__ == "__main__":
    for name, content in FILES.items():
        (FOLDER / name).write_text(content(), "utf-8", newline="")
