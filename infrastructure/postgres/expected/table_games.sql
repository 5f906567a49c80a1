-- Written by write_expected.py from the migrations. Never run.
-- view: table_games
AS
 SELECT table_name,
    game,
    event AS first_event,
    lead(event - 1, 1, '9223372036854775807'::bigint) OVER (PARTITION BY table_name ORDER BY event) AS last_event
   FROM change_rows
  WHERE game IS NOT NULL AND change = 'opened'::text
