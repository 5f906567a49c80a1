-- Written by write_expected.py from the migrations. Never run.
-- view: leaf_runs
AS
 SELECT leaf AS first_leaf,
    event AS first_event,
    (length(hash) - 1) / 32 + 1 AS count,
    hash AS hashes
   FROM seal_leaves
  WHERE epoch = (( SELECT max(seal_checkpoints.epoch) AS max
           FROM seal_checkpoints))
