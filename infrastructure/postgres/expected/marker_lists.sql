-- Written by write_expected.py from the migrations. Never run.
-- view: marker_lists
AS
 SELECT event,
    customer,
    markers
   FROM marker_list_rows
