-- name: known
SELECT purpose, key_id, fingerprint, declared_lost IS NOT NULL FROM key_fingerprints
WHERE venue_id = %s OR venue_id IS NULL;

-- name: enrol
INSERT INTO enrolled_keys (venue_id, purpose, key_id, fingerprint) VALUES (%s, %s, %s, %s)
ON CONFLICT DO NOTHING RETURNING 1;

-- name: declare_lost
INSERT INTO lost_shoe_keys (key_id) VALUES (%s) ON CONFLICT DO NOTHING RETURNING 1;
