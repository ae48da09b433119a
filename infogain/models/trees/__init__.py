"""Decision trees: their records, their growth and changes by hand."""
