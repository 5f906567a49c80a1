"""Connections, schemas, migrations and erasable texts."""
