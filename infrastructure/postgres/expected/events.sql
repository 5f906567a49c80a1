-- Written by write_expected.py from the migrations. Never run.
-- column: gaming_day
date
-- column: key_id
integer
-- column: notification_id
bigint
-- column: originator_id
text COLLATE "C"
-- column: originator_version
bigint
-- column: state
bytea
-- column: tag
bytea
-- column: topic
text
-- constraint: events_pkey
PRIMARY KEY (originator_id, originator_version)
-- default: notification_id
nextval('events_notification_id_seq'::regclass)
-- index: events_in_order
CREATE UNIQUE INDEX events_in_order ON events USING btree (notification_id) WITH (fillfactor='100')
-- not-null rule: notification_id
NOT NULL
-- not-null rule: originator_id
NOT NULL
-- not-null rule: originator_version
NOT NULL
-- not-null rule: state
NOT NULL
-- not-null rule: topic
NOT NULL
-- table: events
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON events FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
