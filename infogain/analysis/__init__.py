"""The choices made about a table, and the results that follow from them."""
