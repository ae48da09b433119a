"""Four calculators, from the entropy of one distribution to the gain of one column."""

from infogain.ui import shell
from infogain.ui.options import Choice
from infogain.ui.panels import entropy as tools

shell.enter()

TOOLS = {
    "distribution": ("Distribution", tools.distribution_tool),
    "coding": ("Coding", tools.coding_tool),
    "split": ("Split", tools.split_tool),
    "columns": ("Two columns", tools.columns_tool),
}
titles = {key: title for key, (title, _) in TOOLS.items()}
chosen = Choice("tool", "Tool", "distribution", titles).segments(label_visibility="collapsed")
TOOLS[chosen][1]()
