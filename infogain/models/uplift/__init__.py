"""The uplift tree as a model: what it holds and predicts. `infogain.uplift` grows it."""
