"""The points card: a few columns in a few groups each, whose whole points add up to a chance."""
