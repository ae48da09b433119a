"""Many small learners, added up."""
