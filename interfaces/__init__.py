"""The ways in and out: command line, file readers and writers."""
