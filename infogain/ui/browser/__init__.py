"""Every script and stylesheet, and every use of Streamlit's or Starlette's private parts."""

from pathlib import Path

FOLDER = Path(__file__).parent


def script(*names: str) -> str:
    """The source of these scripts, joined in order."""
    return "".join((FOLDER / f"{name}.js").read_text("utf-8") for name in names)
