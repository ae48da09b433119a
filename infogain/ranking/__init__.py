"""What each column tells about the target, and when to distrust it."""
