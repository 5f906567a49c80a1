-- Written by write_expected.py from the migrations. Never run.
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: markers
text
-- constraint: marker_list_rows_pkey
PRIMARY KEY (event)
-- index: marker_list_rows_customer_event_idx
CREATE INDEX marker_list_rows_customer_event_idx ON marker_list_rows USING btree (customer, event)
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: markers
NOT NULL
-- table: marker_list_rows
LOGGED
