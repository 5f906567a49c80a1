-- name: opening
SELECT version FROM coup_openings WHERE coup = %s;
