-- Written by write_expected.py from the migrations. Never run.
-- view: leaves
AS
 SELECT leaf,
    event,
    hash
   FROM seal_leaves
  WHERE epoch = (( SELECT max(seal_checkpoints.epoch) AS max
           FROM seal_checkpoints))
