-- Written by write_expected.py from the migrations. Never run.
-- view: coup_endings
AS
 SELECT event,
    coup,
    version,
    "time",
    gaming_day,
    status,
    cards,
    totals,
    results,
    levy,
    bank_before,
    bank_after,
    open_bank
   FROM ending_rows
