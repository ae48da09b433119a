"""What the releases promised, as their users' programs and links rely on it.

This folder pins commit fec5b4c, and ca0a56d/ pins what that commit added. Every value in recorded/ was
produced by its release. These tests use nothing internal, so they run unchanged on every later one. Never
loosen one, except for a result that has been shown to be wrong.

To add a pin, write its test, copy this folder into a checkout of the release and run it there with
INFOGAIN_RECORD=1. That fills in missing values and changes none that exist.
"""
