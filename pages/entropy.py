"""Four calculators, from the entropy of one distribution to the gain of one column."""

from infogain.ui import shell
from infogain.ui.panels import entropy as tools

shell.enter()

TOOLS = {
    "distribution": tools.distribution_tool,
    "coding": tools.coding_tool,
    "split": tools.split_tool,
    "columns": tools.columns_tool,
}
TOOLS[tools.TOOL.segments(label_visibility="collapsed")]()
