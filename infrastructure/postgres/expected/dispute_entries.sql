-- Written by write_expected.py from the migrations. Never run.
-- view: dispute_entries
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    dispute,
    entry,
    coup,
    customer,
    outcome,
    note,
    table_name,
    happened,
    claimed,
    reply_days,
    report_from,
    explanation
   FROM dispute_rows
