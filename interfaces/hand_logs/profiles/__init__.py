"""Profiles: short TOML files that say how a history or a spreadsheet is to be read."""
