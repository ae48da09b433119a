"""What a visit remembers: its tables, its address, and its share of the memory."""
