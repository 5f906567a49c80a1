-- Written by write_expected.py from the migrations. Never run.
-- view: shoes
AS
 SELECT s.table_name,
    s.shoe,
    s."time" AS made,
    s.gaming_day,
    s.decks,
    s.commitment,
    s.serial,
    s.shuffled_by,
    s.reuses,
    e."time" AS retired,
    e.cause,
    e.seed,
    s.version AS first_version,
    e.version AS last_version
   FROM shoe_start_rows s
     LEFT JOIN shoe_end_rows e USING (table_name, shoe)
