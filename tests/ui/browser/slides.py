"""What is wrong with the slide on screen, in presenter mode or in a file."""

from pathlib import Path

PROJECTOR, PHONE = (1280, 720), (390, 844)

_FAULTS = Path(__file__).with_name("slide_faults.js").read_text("utf-8")


def faults(page, may_scroll=False):
    least = 18 if page.evaluate("innerWidth") >= PROJECTOR[0] else 12
    return page.evaluate(_FAULTS, [least, may_scroll])
