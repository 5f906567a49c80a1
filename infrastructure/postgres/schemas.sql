-- name: list
SELECT nspname FROM pg_namespace AS n
WHERE nspname LIKE 'croupier\_%' AND has_schema_privilege(n.oid, 'USAGE')
  AND EXISTS (SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'events')
ORDER BY nspname;

-- name: server
SELECT current_setting('server_version_num')::integer, current_setting('server_encoding'),
       current_database();

-- name: lock
SET LOCAL idle_in_transaction_session_timeout = '30s';
SELECT pg_advisory_xact_lock(hashtext('croupier migrations'));

-- name: start
CREATE SCHEMA IF NOT EXISTS {schema};
SET LOCAL search_path = {schema};
CREATE TABLE IF NOT EXISTS migrations (
    number integer PRIMARY KEY,
    name text NOT NULL,
    applied timestamptz NOT NULL DEFAULT now()
);

-- name: enter
SET LOCAL search_path = {schema};

-- name: applied
SELECT coalesce(max(number), 0) FROM migrations;

-- name: note
INSERT INTO migrations (number, name) VALUES (%s, %s);

-- name: describe
SELECT (SELECT max(number) FROM {schema}.schema_versions), {row}
FROM {schema}.records WHERE stream = 'venue:main' AND version = 1;

-- name: has_events
SELECT EXISTS (SELECT FROM {schema}.records);

-- name: role_exists
SELECT EXISTS (SELECT FROM pg_roles WHERE rolname = %s);

-- name: relations
SELECT relname, CASE
    WHEN relkind = 'v' THEN 'views'
    WHEN relname LIKE '%\_rows' THEN 'projections'
    WHEN EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgname = 'append_only')
        THEN 'append_only'
END
FROM pg_class AS c
WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('v', 'r');

-- name: admission
SELECT has_schema_privilege(%(role)s::name, n.oid, 'USAGE')
           AND has_table_privilege(%(role)s::name, c.oid, 'SELECT'),
       pg_has_role(nspowner, 'USAGE') AND pg_has_role(relowner, 'USAGE'),
       EXISTS (
           SELECT FROM pg_auth_members
           WHERE pg_get_userbyid(roleid) = %(role)s::name AND pg_get_userbyid(member) = %(login)s
       )
FROM pg_namespace AS n LEFT JOIN pg_class AS c ON relnamespace = n.oid AND relname = 'records'
WHERE nspname = %(schema)s;

-- name: grant_application
-- Views, tables named *_rows and tables with the trigger append_only are granted as groups.
-- Any other table needs a line here.
GRANT USAGE ON SCHEMA {schema} TO {role};
GRANT SELECT, INSERT ON {append_only} TO {role};
GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role};
GRANT UPDATE ON SEQUENCE events_notification_id_seq TO {role};
GRANT UPDATE ON gate, seal_gate TO {role};
GRANT SELECT, UPDATE ON heartbeat TO {role};
GRANT SELECT, INSERT, UPDATE ON closing_state_copies, day_figure_copies, day_reading_times TO {role};
GRANT SELECT, INSERT, DELETE ON texts TO {role};
GRANT SELECT, INSERT, UPDATE, DELETE ON sign_ins TO {role};
GRANT SELECT, INSERT, UPDATE, DELETE ON snapshots, tracking TO {role};
GRANT SELECT, INSERT, TRUNCATE ON {projections} TO {role};
GRANT SELECT ON {views} TO {role};

-- name: grant_auditor
GRANT USAGE ON SCHEMA {schema} TO {role};
GRANT SELECT ON {views} TO {role};
