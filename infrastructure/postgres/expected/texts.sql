-- Written by write_expected.py from the migrations. Never run.
-- ban on statistics: content
STATISTICS 0
-- ban on statistics: salt
STATISTICS 0
-- column: content
text
-- column: hash
text COLLATE "C"
-- column: id
bigint
-- column: kind
text
-- column: salt
bytea
-- column: subject
text
-- constraint: texts_id_key
UNIQUE (id)
-- constraint: texts_pkey
PRIMARY KEY (hash)
-- default: id
nextval('texts_id_seq'::regclass)
-- index: identities_by_document
CREATE INDEX identities_by_document ON texts USING btree (comparable(content::jsonb ->> 'document'::text)) WHERE kind = 'identity'::text;
ALTER INDEX identities_by_document ALTER 1 SET STATISTICS 0
-- index: identities_by_number
CREATE INDEX identities_by_number ON texts USING btree (comparable(content::jsonb ->> 'patron_number'::text)) WHERE kind = 'identity'::text;
ALTER INDEX identities_by_number ALTER 1 SET STATISTICS 0
-- index: persons_by_birth_date
CREATE INDEX persons_by_birth_date ON texts USING btree ((content::jsonb ->> 'birth_date'::text)) WHERE kind = ANY (ARRAY['identity'::text, 'identity_kept'::text, 'identity_listed'::text]);
ALTER INDEX persons_by_birth_date ALTER 1 SET STATISTICS 0
-- index: persons_by_document
CREATE INDEX persons_by_document ON texts USING btree ("right"(regexp_replace(content::jsonb ->> 'document'::text, '[^0-9]'::text, ''::text, 'g'::text), 6)) WHERE kind = ANY (ARRAY['identity'::text, 'identity_kept'::text, 'identity_listed'::text]);
ALTER INDEX persons_by_document ALTER 1 SET STATISTICS 0
-- index: persons_by_number
CREATE INDEX persons_by_number ON texts USING btree (comparable(content::jsonb ->> 'patron_number'::text)) WHERE kind = ANY (ARRAY['identity'::text, 'identity_kept'::text, 'identity_listed'::text]);
ALTER INDEX persons_by_number ALTER 1 SET STATISTICS 0
-- index: staff_names
CREATE INDEX staff_names ON texts USING btree (subject) WHERE kind = 'staff_name'::text
-- index: texts_by_subject
CREATE INDEX texts_by_subject ON texts USING btree (subject)
-- not-null rule: content
NOT NULL
-- not-null rule: hash
NOT NULL
-- not-null rule: id
NOT NULL
-- not-null rule: kind
NOT NULL
-- not-null rule: salt
NOT NULL
-- not-null rule: subject
NOT NULL
-- table: texts
LOGGED
