"""Gradient boosting whose model is a baseline plus one table for each attribute or pair."""
