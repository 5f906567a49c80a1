-- name: compared_since
SELECT min(applied) FROM schema_versions WHERE name = '0006_append';
