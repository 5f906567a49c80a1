"""The eventsourcing Application: its mapper, recorder, repository and snapshots."""
