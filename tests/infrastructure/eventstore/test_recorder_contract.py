"""The contract tests that eventsourcing ships, run against the log's recorder."""

from uuid import uuid4

import pytest
from eventsourcing.persistence import StoredEvent
from eventsourcing.tests import persistence

from croupier.infrastructure.eventstore.recorder import LogRecorder
from croupier.infrastructure.postgres import schemas
from croupier.infrastructure.postgres.database import Database, connect


@pytest.fixture(scope="module")
def database_url(new_database):
    return new_database()


class OnTheLog:
    #: These two only print a rate.
    test_performance = test_concurrent_throughput = None

    @pytest.fixture(autouse=True)
    def _empty_log(self, database_url):
        schema = f"croupier_{uuid4().hex[:8]}"
        with connect(database_url) as connection:
            schemas.migrate(connection, schema)
        self.database = Database(database_url, schema)
        yield
        self.database.close()

    def create_recorder(self):
        return LogRecorder(self.database)

    def new_originator_id(self):
        return f"test:{uuid4()}"


class WithoutIds(LogRecorder):
    """The contract for streams expects events without positions. The next one checks those."""

    def select_events(self, *arguments, **bounds):
        found = super().select_events(*arguments, **bounds)
        return [StoredEvent(e.originator_id, e.originator_version, e.topic, e.state) for e in found]

    def insert_events(self, stored_events):
        super().insert_events(stored_events)


class TestAggregateRecorder(OnTheLog, persistence.AggregateRecorderTestCase):
    def create_recorder(self):
        return WithoutIds(self.database)


class TestApplicationRecorder(OnTheLog, persistence.ApplicationRecorderTestCase):
    def test_insert_subscribe(self):
        self.optional_test_insert_subscribe()


class TestNonInterleavingIds(OnTheLog, persistence.NonInterleavingNotificationIDsBaseCase):
    pass
