"""An analysis and its model as one saved file, and what becomes of them beside another table."""
