"""Sealing the log, verifying a venue, and evidence packs."""
