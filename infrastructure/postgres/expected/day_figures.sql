-- Written by write_expected.py from the migrations. Never run.
-- view: day_figures
AS
 SELECT hash,
    figures
   FROM day_figure_copies
