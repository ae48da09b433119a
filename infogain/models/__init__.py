"""Models: a schema and nodes that predict, with the history of their fit beside them."""
