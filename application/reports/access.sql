-- name: access
SELECT * FROM access_log
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
ORDER BY event;
