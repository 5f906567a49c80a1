"""An outside witness's HTTP service."""
