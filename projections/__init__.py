"""Read models built from the log, and their queries."""
