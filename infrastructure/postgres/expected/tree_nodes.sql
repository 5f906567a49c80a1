-- Written by write_expected.py from the migrations. Never run.
-- view: tree_nodes
AS
 SELECT height,
    place,
    hash
   FROM seal_nodes
  WHERE epoch = (( SELECT max(seal_checkpoints.epoch) AS max
           FROM seal_checkpoints))
