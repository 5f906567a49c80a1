-- Written by write_expected.py from the migrations. Never run.
-- sequence: texts_id_seq
AS bigint INCREMENT 1 MINVALUE 1 MAXVALUE 9223372036854775807 CACHE 1 NO CYCLE
