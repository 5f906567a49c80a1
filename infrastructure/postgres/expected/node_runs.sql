-- Written by write_expected.py from the migrations. Never run.
-- view: node_runs
AS
 SELECT height,
    place AS first_place,
    (length(hash) - 1) / 32 + 1 AS count,
    hash AS hashes
   FROM seal_nodes
  WHERE epoch = (( SELECT max(seal_checkpoints.epoch) AS max
           FROM seal_checkpoints))
