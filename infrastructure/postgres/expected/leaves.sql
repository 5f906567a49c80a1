-- Written by write_expected.py from the migrations. Never run.
-- view: leaves
AS
 SELECT leaf_runs.first_leaf + steps.step AS leaf,
    leaf_runs.first_event + steps.step AS event,
    substr(leaf_runs.hashes, 32 * steps.step + 1, 32) AS hash
   FROM leaf_runs,
    LATERAL generate_series(0, leaf_runs.count - 1) steps(step)
