-- Written by write_expected.py from the migrations. Never run.
-- view: marker_changes
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    marker,
    change,
    transfer,
    amount,
    customer,
    table_name,
    owed_since,
    replaces,
    replaced_by
   FROM marker_change_rows
