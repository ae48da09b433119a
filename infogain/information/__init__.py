"""Entropy and its kin, on counts alone."""
