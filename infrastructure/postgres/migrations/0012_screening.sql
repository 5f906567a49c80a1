-- Screening looks up everyone, customer or excluded, who shares one of these with a person.
CREATE INDEX persons_by_birth_date ON texts ((content::jsonb ->> 'birth_date'))
    WHERE kind IN ('identity', 'identity_kept', 'identity_listed');
CREATE INDEX persons_by_document
    ON texts (right(regexp_replace(content::jsonb ->> 'document', '[^0-9]', '', 'g'), 6))
    WHERE kind IN ('identity', 'identity_kept', 'identity_listed');
CREATE INDEX persons_by_number ON texts (comparable(content::jsonb ->> 'patron_number'))
    WHERE kind IN ('identity', 'identity_kept', 'identity_listed');

-- ANALYZE copies sample values into pg_statistic, where they would outlive an erasure.
ALTER INDEX persons_by_birth_date ALTER 1 SET STATISTICS 0;
ALTER INDEX persons_by_document ALTER 1 SET STATISTICS 0;
ALTER INDEX persons_by_number ALTER 1 SET STATISTICS 0;
