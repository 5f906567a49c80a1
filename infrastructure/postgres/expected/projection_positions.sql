-- Written by write_expected.py from the migrations. Never run.
-- view: projection_positions
AS
 SELECT application_name AS projection,
    notification_id AS event
   FROM tracking
