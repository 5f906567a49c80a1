-- Written by write_expected.py from the migrations. Never run.
-- view: tree_nodes
AS
 SELECT node_runs.height,
    node_runs.first_place + steps.step AS place,
    substr(node_runs.hashes, 32 * steps.step + 1, 32) AS hash
   FROM node_runs,
    LATERAL generate_series(0, node_runs.count - 1) steps(step)
