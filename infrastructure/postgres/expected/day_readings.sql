-- Written by write_expected.py from the migrations. Never run.
-- view: day_readings
AS
 SELECT day,
    last_read,
    failure
   FROM day_reading_times
