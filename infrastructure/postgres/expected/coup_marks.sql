-- Written by write_expected.py from the migrations. Never run.
-- view: coup_marks
AS
 SELECT event,
    coup,
    mark,
    nets
   FROM coup_mark_rows
