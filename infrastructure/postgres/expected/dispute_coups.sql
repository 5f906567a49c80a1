-- Written by write_expected.py from the migrations. Never run.
-- view: dispute_coups
AS
 SELECT dispute,
    coup,
    event
   FROM dispute_rows tie
  WHERE (entry = ANY (ARRAY['opened'::text, 'coup_tied'::text])) AND coup IS NOT NULL AND NOT (EXISTS ( SELECT
           FROM dispute_rows later
          WHERE later.dispute = dispute AND later.coup = coup AND later.event > event))
