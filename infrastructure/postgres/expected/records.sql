-- Written by write_expected.py from the migrations. Never run.
-- view: records
AS
 SELECT notification_id AS event,
    originator_id AS stream,
    originator_version AS version,
    topic AS name,
    state AS body,
    gaming_day,
    key_id,
    tag
   FROM events
