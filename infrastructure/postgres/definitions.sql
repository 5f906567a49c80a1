-- name: settings
-- Each of these changes how PostgreSQL prints a definition.
SET LOCAL quote_all_identifiers = off;
SET LOCAL standard_conforming_strings = on;
SET LOCAL intervalstyle = postgres;
SET LOCAL bytea_output = hex;
SET LOCAL search_path = pg_catalog;

-- name: overloads
-- A query in the schema could call one of these in place of PostgreSQL's own.
SELECT proname::text, 'overload', format('%%I(%%s)', proname, oidvectortypes(proargtypes)), ''
FROM pg_proc AS p
WHERE pronamespace = (SELECT oid FROM pg_namespace WHERE nspname = %(schema)s) AND EXISTS (
    SELECT FROM pg_proc WHERE proname = p.proname AND pronamespace = 'pg_catalog'::regnamespace
)
UNION ALL
SELECT oprname::text, 'operator',
       format('%%s(%%s, %%s)', oprname, nullif(oprleft, 0)::regtype, oprright::regtype), ''
FROM pg_operator WHERE oprnamespace = (SELECT oid FROM pg_namespace WHERE nspname = %(schema)s);

-- name: parts
-- Each row is a table, view, sequence or function, then a part's kind, name and definition.
WITH relation AS (
    SELECT * FROM pg_class
    WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
      AND relkind IN ('r', 'v', 'S') AND (%(only)s::text[] IS NULL OR relname = ANY (%(only)s))
)
SELECT relname::text AS parent, 'table' AS kind, quote_ident(relname) COLLATE "C" AS name,
       CASE relpersistence WHEN 'p' THEN 'LOGGED' ELSE 'UNLOGGED' END AS definition
FROM relation WHERE relkind = 'r'
UNION ALL
SELECT relname, 'view', quote_ident(relname),
       concat('WITH (' || array_to_string(reloptions, ', ') || ') ', E'AS\n',
              rtrim(pg_get_viewdef(oid, true), ';'))
FROM relation WHERE relkind = 'v'
UNION ALL
SELECT relname, 'sequence', quote_ident(relname),
       concat('AS ', seqtypid::regtype, ' INCREMENT ', seqincrement, ' MINVALUE ', seqmin,
              ' MAXVALUE ', seqmax, ' CACHE ', seqcache, CASE WHEN NOT seqcycle THEN ' NO' END,
              ' CYCLE')
FROM relation JOIN pg_sequence ON seqrelid = oid
UNION ALL
SELECT relname, part.kind, quote_ident(attname), part.definition
FROM relation AS r
JOIN pg_attribute ON attrelid = r.oid AND attnum > 0 AND NOT attisdropped
JOIN pg_type AS t ON t.oid = atttypid
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum),
LATERAL (VALUES
    ('column', concat_ws(
        ' ', format_type(atttypid, atttypmod),
        'COLLATE ' || nullif(attcollation, typcollation)::regcollation,
        CASE WHEN attgenerated <> '' OR attidentity <> '' THEN 'GENERATED' END
    )),
    ('default', pg_get_expr(adbin, adrelid, true)),
    ('not-null rule', CASE WHEN attnotnull THEN 'NOT NULL' END),
    ('ban on statistics', CASE WHEN attstattarget = 0 THEN 'STATISTICS 0' END)
) AS part (kind, definition)
WHERE relkind = 'r' AND part.definition IS NOT NULL
UNION ALL
-- Only PostgreSQL 18 lists NOT NULL among the constraints. Constraint triggers are listed below.
SELECT relname, 'constraint', quote_ident(conname), pg_get_constraintdef(c.oid, true)
FROM relation AS r JOIN pg_constraint AS c ON conrelid = r.oid AND contype NOT IN ('n', 't')
UNION ALL
SELECT relname, 'index', indexrelid::regclass::text,
       concat(pg_get_indexdef(indexrelid, 0, true), CASE WHEN NOT indisvalid THEN ' INVALID' END, (
           SELECT string_agg(
               concat(E';\nALTER INDEX ', indexrelid::regclass, ' ALTER ', attnum, ' SET STATISTICS 0'),
               '' ORDER BY attnum
           )
           FROM pg_attribute WHERE attrelid = indexrelid AND attstattarget = 0
       ))
FROM relation AS r JOIN pg_index ON indrelid = r.oid
WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND conrelid = r.oid)
UNION ALL
SELECT relname, 'trigger', quote_ident(tgname),
       concat(pg_get_triggerdef(t.oid, true), CASE WHEN tgenabled IN ('D', 'R') THEN ' DISABLED' END)
FROM relation AS r JOIN pg_trigger AS t ON tgrelid = r.oid AND NOT tgisinternal
UNION ALL
SELECT relname, 'rule', quote_ident(rulename), pg_get_ruledef(w.oid, true)
FROM relation AS r JOIN pg_rewrite AS w ON ev_class = r.oid AND rulename <> '_RETURN'
UNION ALL
SELECT relname, 'policy', quote_ident(polname), concat(pg_get_expr(polqual, polrelid))
FROM relation AS r JOIN pg_policy ON polrelid = r.oid
UNION ALL
SELECT relname, 'setting', 'ROW LEVEL SECURITY', '' FROM relation WHERE relrowsecurity
UNION ALL
-- A child's rows appear in its parent, and a change made to a parent skips the child's triggers.
SELECT relname, 'child table', inhrelid::regclass::text, ''
FROM relation JOIN pg_inherits ON inhparent = oid
UNION ALL
SELECT relname, 'parent table', inhparent::regclass::text, ''
FROM relation JOIN pg_inherits ON inhrelid = oid
UNION ALL
SELECT proname, 'function', concat(quote_ident(proname), '(', oidvectortypes(proargtypes), ')'),
       -- The definition starts with the schema and the name, which are left out.
       CASE WHEN prokind = 'a' THEN 'AGGREGATE'
            ELSE rtrim(substring(pg_get_functiondef(oid) FROM '\(.*'), E'\n')
       END
FROM pg_proc
WHERE pronamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
  AND (%(only)s::text[] IS NULL OR proname = ANY (%(only)s));
