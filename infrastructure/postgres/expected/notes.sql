-- Written by write_expected.py from the migrations. Never run.
-- view: notes
AS
 SELECT hash,
    salt,
    kind,
    subject,
    content
   FROM texts
  WHERE kind !~~ 'identity%'::text
