"""What an action changes, from rows that were given it at random. docs/uplift.md has the method."""
