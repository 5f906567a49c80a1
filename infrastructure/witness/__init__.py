"""What an outside witness keeps on disk: its key, and its SQLite database."""
