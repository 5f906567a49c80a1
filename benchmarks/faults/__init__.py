"""Plays all three games through real services while their parts are killed, and audits the log."""
