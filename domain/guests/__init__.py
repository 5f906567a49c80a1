"""People who play with no account, and chips crossing the cage."""
