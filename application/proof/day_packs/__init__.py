"""Day packs: whole gaming days, which an outsider checks with no database."""
