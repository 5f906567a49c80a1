"""Ending gaming days, and auditing and signing them."""
