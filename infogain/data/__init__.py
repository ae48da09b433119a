"""A table encoded for learning, and the ways to pick its rows."""
