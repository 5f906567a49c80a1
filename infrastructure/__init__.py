"""PostgreSQL, keys and settings."""
