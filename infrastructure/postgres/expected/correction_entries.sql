-- Written by write_expected.py from the migrations. Never run.
-- view: correction_entries
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    subject,
    entry,
    correction,
    action,
    dispute,
    reverses,
    reason,
    changes,
    cards
   FROM correction_rows
