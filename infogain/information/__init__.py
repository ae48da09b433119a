"""Entropy, impurity and gain, computed from counts."""
