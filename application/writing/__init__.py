"""The one path by which commands are decided and stored."""
