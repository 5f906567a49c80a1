-- name: grant
GRANT USAGE ON SCHEMA {schema} TO {role};
GRANT SELECT, INSERT ON events, enrolled_keys TO {role};
GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role};
GRANT UPDATE ON SEQUENCE events_notification_id_seq TO {role};
GRANT UPDATE ON gate TO {role};
GRANT SELECT, UPDATE ON heartbeat TO {role};
GRANT SELECT, INSERT, DELETE ON texts TO {role};
GRANT SELECT, INSERT, UPDATE, DELETE ON sign_ins TO {role};
GRANT SELECT ON snapshots, records, notes, key_fingerprints, schema_versions TO {role};

-- name: may_use
SELECT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = %s;

-- name: holds_events
SELECT FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = %s AND c.relname = 'events' AND pg_relation_size(c.oid) > 0;

-- name: applied
SELECT max(number) FROM schema_versions;
