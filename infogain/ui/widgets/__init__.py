"""Controls, text and charts that look and behave alike on every page."""
