"""A model as a saved file. docs/saved-file.md is the contract, and `records` its typed form."""
