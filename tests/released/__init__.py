"""What release 1.0.0 (commit fec5b4c) promised, as its users' programs and links rely on it.

Every value in recorded/ was produced by that commit. These tests use nothing internal, so they run unchanged
on every release. Never loosen one, except for a result that has been shown to be wrong.

To add a pin, write its test, copy this folder into a checkout of the release and run it there with
INFOGAIN_RECORD=1. That fills in missing values and changes none that exist.
"""
