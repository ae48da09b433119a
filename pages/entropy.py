"""Four calculators, from the entropy of one distribution to the gain of one column."""

from infogain.ui.panels import entropy as tools
from infogain.ui.shell import router

router.enter()

TOOLS = {
    "distribution": tools.distribution_tool,
    "coding": tools.coding_tool,
    "split": tools.split_tool,
    "columns": tools.columns_tool,
}
TOOLS[tools.TOOL.segments(label_visibility="collapsed")]()
