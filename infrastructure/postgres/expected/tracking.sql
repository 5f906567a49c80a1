-- Written by write_expected.py from the migrations. Never run.
-- column: application_name
text
-- column: notification_id
bigint
-- constraint: tracking_pkey
PRIMARY KEY (application_name)
-- not-null rule: application_name
NOT NULL
-- not-null rule: notification_id
NOT NULL
-- table: tracking
LOGGED
