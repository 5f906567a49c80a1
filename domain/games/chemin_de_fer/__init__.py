"""Chemin de fer: the bank goes round the table."""
