"""Putting things right with new transfers, never by editing history."""
