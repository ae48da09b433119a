"""What each column tells about the target, and when to distrust it.

`rows`, `duplicates` and `extremes` read a Dataset's rows. The rest reads only the sums in `tallies`.
"""
