"""The croupier command."""
