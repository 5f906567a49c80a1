"""Reading CSV and xlsx files, as people save them, into numbered rows of text."""
