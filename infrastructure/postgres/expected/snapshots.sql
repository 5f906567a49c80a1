-- Written by write_expected.py from the migrations. Never run.
-- column: key_id
integer
-- column: layout
text
-- column: state
bytea
-- column: stream
text COLLATE "C"
-- column: tag
bytea
-- column: version
bigint
-- constraint: snapshots_pkey
PRIMARY KEY (stream)
-- not-null rule: key_id
NOT NULL
-- not-null rule: layout
NOT NULL
-- not-null rule: state
NOT NULL
-- not-null rule: stream
NOT NULL
-- not-null rule: tag
NOT NULL
-- not-null rule: version
NOT NULL
-- table: snapshots
LOGGED
