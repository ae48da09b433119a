"""Results as sentences, and formulas with their numbers."""
