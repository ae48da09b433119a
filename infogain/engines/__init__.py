"""Tables that stay in DuckDB, PostgreSQL or Spark. The engine sums by group; `backend` is the way in."""
