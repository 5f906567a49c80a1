-- What lets a reading of one gaming day do without the rows of earlier days.

-- Every balance that is not zero, just before a gaming day's first transfer, which is the event.
CREATE TABLE carried_balance_rows (
    event bigint NOT NULL,
    gaming_day date NOT NULL,
    account text COLLATE "C" NOT NULL,
    balance numeric NOT NULL,
    PRIMARY KEY (event, account)
);
CREATE INDEX ON carried_balance_rows (gaming_day);

-- A bank's totals so far, after each settled coup and each transfer that is not part of one.
CREATE TABLE tenure_total_rows (
    event bigint PRIMARY KEY,
    account text COLLATE "C" NOT NULL,
    coups bigint NOT NULL,
    won numeric NOT NULL,
    lost numeric NOT NULL,
    levy numeric NOT NULL,
    opening numeric NOT NULL,
    added numeric NOT NULL,
    withdrawn numeric NOT NULL
);
CREATE INDEX ON tenure_total_rows (account, event);

CREATE VIEW carried_balances AS SELECT * FROM carried_balance_rows;
CREATE VIEW tenure_totals AS SELECT * FROM tenure_total_rows;

-- Both are filled as far as their projections have read, from the rows that are there.
INSERT INTO carried_balance_rows
WITH days AS (
    SELECT gaming_day, min(event) AS event, row_number() OVER (ORDER BY gaming_day) AS number
    FROM transfer_rows GROUP BY gaming_day
), closings AS (
    SELECT account, number, sum(change) OVER so_far AS balance,
           lead(number, 1, (SELECT count(*) FROM days)) OVER so_far AS stands_until
    FROM (
        SELECT account, gaming_day, sum(credit - debit) AS change FROM ledger GROUP BY 1, 2
    ) AS changes JOIN days USING (gaming_day)
    WINDOW so_far AS (PARTITION BY account ORDER BY number)
)
SELECT days.event, days.gaming_day, account, balance
FROM closings CROSS JOIN generate_series(closings.number + 1, stands_until) AS later (number)
JOIN days ON days.number = later.number
WHERE balance <> 0;

INSERT INTO tenure_total_rows
WITH changes (event, account, coups, net, levy, total, amount) AS (
    SELECT e.event, 'bank:' || o.table_name || ':' || o.tenure, 1,
           e.bank_after - e.bank_before + e.levy, e.levy, NULL, 0
    FROM opening_rows AS o JOIN ending_rows AS e USING (coup) WHERE e.status = 'settled'
    UNION ALL
    SELECT event, account, 0, 0, 0, total, sign * (debit + credit)
    FROM ledger JOIN (VALUES
        ('opener', 2, 'opening', 1), ('addition', 2, 'added', 1), ('raise', 2, 'added', 1),
        ('top_up', 2, 'added', 1), ('refill', 2, 'added', 1), ('fill', 2, 'added', 1),
        ('fill_reversal', 1, 'added', -1), ('garage', 1, 'withdrawn', 1),
        ('credit', 1, 'withdrawn', 1), ('credit_reversal', 2, 'withdrawn', -1)
    ) AS moves (kind, side, total, sign) USING (kind, side)
    WHERE account LIKE 'bank:%'
)
SELECT event, account, sum(coups) OVER so_far, sum(greatest(net, 0)) OVER so_far,
       sum(greatest(-net, 0)) OVER so_far, sum(levy) OVER so_far,
       coalesce(sum(amount) FILTER (WHERE total = 'opening') OVER so_far, 0),
       coalesce(sum(amount) FILTER (WHERE total = 'added') OVER so_far, 0),
       coalesce(sum(amount) FILTER (WHERE total = 'withdrawn') OVER so_far, 0)
FROM changes WHERE event <= (SELECT event FROM projection_positions WHERE projection = 'rotation')
WINDOW so_far AS (PARTITION BY account ORDER BY event);

CREATE INDEX ON opening_rows (table_name, version);
CREATE INDEX ON opening_rows (table_name, time);
CREATE INDEX ON tenure_start_rows (gaming_day, event);
CREATE INDEX ON tenure_start_rows (game) WHERE banker = 'house' AND acquired_by = 'table_opened';
CREATE INDEX ON holding_step_rows (gaming_day, event);
CREATE INDEX ON change_rows (gaming_day);
CREATE INDEX ON change_rows (table_name, version) WHERE change IN ('timers_set', 'closed');
CREATE INDEX ON change_rows (event) WHERE change = 'controls_set';
CREATE INDEX ON void_rows (gaming_day);
CREATE INDEX ON count_rows (counted_day);
CREATE INDEX ON correction_rows (gaming_day);
CREATE INDEX ON correction_rows (subject);
CREATE INDEX ON safeguard_rows (gaming_day);
CREATE INDEX staff_names ON texts (subject) WHERE kind = 'staff_name';
CREATE INDEX cash_transfers ON transfer_rows (gaming_day)
    WHERE debit_account = 'cage:cash' OR credit_account = 'cage:cash';
