-- Written by write_expected.py from the migrations. Never run.
-- view: schema_versions
AS
 SELECT number,
    name,
    applied
   FROM migrations
