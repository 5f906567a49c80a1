"""The casework log, and the work that is kept in it. Start at session.py."""
