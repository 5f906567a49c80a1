-- Written by write_expected.py from the migrations. Never run.
-- view: checkpoints
AS
 SELECT epoch,
    size,
    event,
    "time",
    note
   FROM seal_checkpoints
