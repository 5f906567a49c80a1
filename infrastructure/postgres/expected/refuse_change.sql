-- Written by write_expected.py from the migrations. Never run.
-- function: refuse_change()
()
 RETURNS trigger
 LANGUAGE plpgsql
AS $function$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $function$
