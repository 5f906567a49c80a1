-- Written by write_expected.py from the migrations. Never run.
-- column: cookie_hash
text
-- column: encrypted
text
-- column: holder
text
-- column: used
double precision
-- constraint: sign_ins_pkey
PRIMARY KEY (cookie_hash)
-- not-null rule: cookie_hash
NOT NULL
-- not-null rule: encrypted
NOT NULL
-- not-null rule: holder
NOT NULL
-- not-null rule: used
NOT NULL
-- table: sign_ins
LOGGED
