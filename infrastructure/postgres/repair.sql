-- name: views_on
-- The view, and every view of its schema that reads it, directly or not.
WITH RECURSIVE reader (oid) AS (
    SELECT to_regclass(%s)::oid
    UNION
    SELECT ev_class FROM reader
    JOIN pg_depend ON refobjid = reader.oid AND classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite AS r ON r.oid = objid
)
SELECT oid::regclass::text FROM reader WHERE oid IS NOT NULL;

-- name: indexes_on
SELECT DISTINCT indexrelid::regclass::text FROM pg_depend JOIN pg_index ON indexrelid = objid
WHERE classid = 'pg_class'::regclass AND refobjid = to_regprocedure(%s);
