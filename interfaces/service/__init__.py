"""The running service: its web application, background work, metrics and logs."""
