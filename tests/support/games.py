"""Registering a game for the length of one test."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from croupier.domain import registry
from croupier.domain.table import catalogue


@contextmanager
def registered(game):
    tables = (catalogue.EDITIONS, catalogue.GAMES, catalogue.HANDS, catalogue.SPOTS)
    with ExitStack() as undo:
        for table in (*tables, registry.EVENTS, registry.STREAM_OF, registry.PRESETS):
            undo.enter_context(patch.dict(table))
        undo.callback(registry.POSTINGS.intersection_update, set(registry.POSTINGS))
        registry.register(game)
        yield
