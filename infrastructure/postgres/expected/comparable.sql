-- Written by write_expected.py from the migrations. Never run.
-- function: comparable(text)
(value text)
 RETURNS text
 LANGUAGE sql
 IMMUTABLE
RETURN NULLIF(upper(regexp_replace(value, '[[:space:]./_-]'::text, ''::text, 'g'::text)), ''::text)
