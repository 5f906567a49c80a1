-- ANALYZE copies sample values into pg_statistic, where they would outlive an erasure.

DROP INDEX IF EXISTS identities_by_number, identities_by_document;

-- Setting a column's type, even to the same one, is how an owner discards its statistics.
-- PostgreSQL refuses that while a view reads the column, so each such view selects nulls meanwhile.
DO $$
DECLARE
    reader record;
    restore text[] := '{}';
    statement text;
BEGIN
    FOR reader IN
        SELECT format(
                   'CREATE OR REPLACE VIEW %s %s AS ',
                   v.oid::regclass, 'WITH (' || array_to_string(v.reloptions, ', ') || ')'
               ) AS head,
               pg_get_viewdef(v.oid) AS query,
               (
                   SELECT string_agg(format(
                       'NULL::%s %s AS %I', format_type(atttypid, atttypmod),
                       'COLLATE ' || nullif(attcollation, 0)::regcollation, attname
                   ), ', ' ORDER BY attnum)
                   FROM pg_attribute WHERE attrelid = v.oid
               ) AS nulls
        FROM pg_class AS v
        WHERE v.relkind = 'v' AND v.oid IN (
            SELECT ev_class FROM pg_rewrite AS r
            JOIN pg_depend ON (classid, objid) = ('pg_rewrite'::regclass, r.oid)
            JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
            WHERE refobjid = 'texts'::regclass AND attname IN ('content', 'salt')
        )
    LOOP
        restore := restore || (reader.head || reader.query);
        EXECUTE reader.head || 'SELECT ' || reader.nulls;
    END LOOP;
    ALTER TABLE texts ALTER content TYPE text, ALTER salt TYPE bytea;
    FOREACH statement IN ARRAY restore LOOP
        EXECUTE statement;
    END LOOP;
END $$;

-- With its salt, a guess at an erased text could be tested against the hash in the log.
ALTER TABLE texts ALTER content SET STATISTICS 0, ALTER salt SET STATISTICS 0;

CREATE INDEX identities_by_number ON texts (comparable(content::jsonb ->> 'patron_number'))
    WHERE kind = 'identity';
CREATE INDEX identities_by_document ON texts (comparable(content::jsonb ->> 'document'))
    WHERE kind = 'identity';
ALTER INDEX identities_by_number ALTER 1 SET STATISTICS 0;
ALTER INDEX identities_by_document ALTER 1 SET STATISTICS 0;
