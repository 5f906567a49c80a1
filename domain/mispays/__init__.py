"""Payouts that differed from what was owed."""
