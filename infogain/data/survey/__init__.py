"""The columns that surveys have: scales, tick-all answers and free text."""
