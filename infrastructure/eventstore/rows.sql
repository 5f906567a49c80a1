-- name: columns
-- A forged row may lack a tag, or hold a date that Python cannot. It must still be read, to be named.
stream, version, name, body, event, coalesce(key_id, 0) AS key_id, coalesce(tag, '') AS tag,
CASE WHEN gaming_day BETWEEN '0001-01-01' AND '9999-12-31' THEN gaming_day END AS gaming_day;
