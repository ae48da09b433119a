"""Each page as a deck for a projector: a sentence, a picture and the arithmetic of one step at a time."""

from pathlib import Path

BROWSER_FOLDER = Path(__file__).with_name("browser")  # The scripts and stylesheets that show a slide.
