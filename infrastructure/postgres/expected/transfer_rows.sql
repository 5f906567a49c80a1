-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: amount
bigint
-- column: coup
text COLLATE "C"
-- column: credit_account
text COLLATE "C"
-- column: credit_balance
numeric
-- column: customer
text COLLATE "C"
-- column: debit_account
text COLLATE "C"
-- column: debit_balance
numeric
-- column: event
bigint
-- column: gaming_day
date
-- column: kind
text
-- column: reference
text
-- column: table_name
text COLLATE "C"
-- column: transfer
text COLLATE "C"
-- constraint: transfer_rows_pkey
PRIMARY KEY (event)
-- index: cash_transfers
CREATE INDEX cash_transfers ON transfer_rows USING btree (gaming_day) WHERE debit_account = 'cage:cash'::text OR credit_account = 'cage:cash'::text
-- index: money_in_and_out
CREATE INDEX money_in_and_out ON transfer_rows USING btree (gaming_day) WHERE kind = ANY (ARRAY['deposit'::text, 'debt_repayment'::text, 'marker_payment'::text, 'cash_drop'::text, 'chip_sale'::text, 'withdrawal'::text, 'chip_redemption'::text])
-- index: reversing_transfers
CREATE INDEX reversing_transfers ON transfer_rows USING btree (reference) WHERE kind = ANY (ARRAY['reversal'::text, 'cash_drop_reversal'::text])
-- index: table_cash_transfers
CREATE INDEX table_cash_transfers ON transfer_rows USING btree (gaming_day) WHERE kind = ANY (ARRAY['cash_drop'::text, 'cash_drop_reversal'::text])
-- index: transfer_rows_coup_idx
CREATE INDEX transfer_rows_coup_idx ON transfer_rows USING btree (coup)
-- index: transfer_rows_credit_account_event_idx
CREATE INDEX transfer_rows_credit_account_event_idx ON transfer_rows USING btree (credit_account, event)
-- index: transfer_rows_customer_idx
CREATE INDEX transfer_rows_customer_idx ON transfer_rows USING btree (customer)
-- index: transfer_rows_debit_account_event_idx
CREATE INDEX transfer_rows_debit_account_event_idx ON transfer_rows USING btree (debit_account, event)
-- index: transfer_rows_gaming_day_idx
CREATE INDEX transfer_rows_gaming_day_idx ON transfer_rows USING btree (gaming_day)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: amount
NOT NULL
-- not-null rule: credit_account
NOT NULL
-- not-null rule: credit_balance
NOT NULL
-- not-null rule: debit_account
NOT NULL
-- not-null rule: debit_balance
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: kind
NOT NULL
-- not-null rule: transfer
NOT NULL
-- table: transfer_rows
LOGGED
