"""The exclusion register, and the likely matches that screening finds."""
