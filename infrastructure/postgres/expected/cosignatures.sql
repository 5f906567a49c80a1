-- Written by write_expected.py from the migrations. Never run.
-- view: cosignatures
AS
 SELECT epoch,
    size,
    witness,
    note,
    line
   FROM seal_cosignatures
