-- Written by write_expected.py from the migrations. Never run.
-- view: closing_states
AS
 SELECT hash,
    state
   FROM closing_state_copies
