"""Tables that stay in DuckDB, PostgreSQL or Spark. The engine sums by group, and the rest is done as ever."""
