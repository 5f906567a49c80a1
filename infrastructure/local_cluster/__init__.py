"""The private PostgreSQL server, for when no database URL is set."""
