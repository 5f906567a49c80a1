-- name: tables
WITH moved AS (
    SELECT gaming_day, table_name, max(event) AS last_event,
           sum(amount) FILTER (WHERE kind = 'opener' AND customer IS NULL) AS staked,
           sum(amount) FILTER (WHERE kind = 'closer' AND customer IS NULL) AS returned,
           sum(CASE kind WHEN 'fill' THEN amount WHEN 'fill_reversal' THEN -amount END) AS fills,
           sum(CASE kind WHEN 'credit' THEN amount WHEN 'credit_reversal' THEN -amount END)
               AS credits,
           (array_agg(amount ORDER BY event) FILTER (WHERE kind = 'opener' AND customer IS NULL))[1]
               AS first_opener,
           sum(amount) FILTER (WHERE kind = 'buy_in') AS buy_ins,
           sum(amount * (
               starts_with(debit_account, 'drop:')::integer
               - starts_with(credit_account, 'drop:')::integer
           )) AS cash_drop,
           sum(CASE kind WHEN 'marker' THEN amount WHEN 'marker_reversal' THEN -amount END)
               AS markers,
           bool_or(kind = 'marker_reversal' OR starts_with(credit_account, 'drop:'))
               AS has_reversed_drop,
           sum(amount * (
               starts_with(credit_account, 'bank:')::integer
               - starts_with(debit_account, 'bank:')::integer
           )) FILTER (WHERE kind = 'mispay') AS mispays,
           sum(amount) FILTER (WHERE kind IN ('commission', 'cagnotte')) AS levy,
           sum(amount * (
               starts_with(credit_account, 'house:')::integer
               - starts_with(debit_account, 'house:')::integer
           )) FILTER (WHERE kind IN ('correction', 'mispay')) AS corrections,
           bool_or(kind = 'mispay' AND 'house:corrections' IN (debit_account, credit_account))
               AS has_late_mispay
    FROM transfers
    WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
      AND kind NOT IN ('over_short', 'unrecorded_drop', 'drop_counted', 'counted_win')
      AND table_name IS NOT NULL AND (%(table)s::text IS NULL OR table_name = %(table)s)
    GROUP BY gaming_day, table_name
), counted AS (
    -- An amendment comes after the count that it replaces.
    SELECT DISTINCT ON (counted_day, table_name)
           counted_day AS gaming_day, table_name, closer AS counted_closer, drop AS counted_drop,
           agrees_with || ' ' || actor AS counted_by
    FROM counts
    WHERE event <= %(position)s AND agrees_with IS NOT NULL
      AND counted_day BETWEEN %(first_day)s AND %(last_day)s
      AND (%(table)s::text IS NULL OR table_name = %(table)s)
    ORDER BY counted_day, table_name, event DESC
), untracked AS MATERIALIZED (
    -- Each day on which a table was open and tracked no bets. It may have had no transfer.
    SELECT day::date AS gaming_day, name AS table_name,
           bool_or(gaming_day < day) AS opens_with_count
    FROM (
        SELECT table_name AS name, event, gaming_day, rules FROM table_changes
        WHERE change = 'opened' AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
        UNION ALL
        SELECT name, earlier.* FROM {table_names} AS tables, LATERAL (
            SELECT event, gaming_day, rules FROM table_changes
            WHERE table_name = name AND game IS NOT NULL AND event < coalesce((
                SELECT event FROM table_changes WHERE gaming_day = (
                    SELECT min(gaming_day) FROM table_changes WHERE gaming_day >= %(first_day)s
                ) ORDER BY event + 0 LIMIT 1
            ), %(position)s + 1)
            ORDER BY table_name DESC, event DESC LIMIT 1
        ) AS earlier
    ) AS opening,
    LATERAL generate_series(
        greatest(gaming_day, %(first_day)s)::timestamp,
        least(%(last_day)s, coalesce((
            SELECT gaming_day FROM tenure_ends
            WHERE table_name = name AND event + 0 <= %(position)s AND tenure = (
                -- An opening comes just before its tenure, and a change of rules after it.
                SELECT tenure FROM tenure_starts
                WHERE table_name = name AND event <= opening.event + 1
                ORDER BY table_name DESC, event DESC LIMIT 1
            )
        ), %(latest_day)s))::timestamp,
        '1 day'
    ) AS day
    WHERE rules ->> 'tracks_bets' = 'false' AND event + 0 <= %(position)s
      AND (%(table)s::text IS NULL OR name = %(table)s)
    GROUP BY 1, 2
), days AS MATERIALIZED (
    -- Once for each day, and "+ 0" keeps the planner from walking back from the end of the log.
    SELECT *, (
        SELECT coalesce(max(event + 0), 0) FROM transfers
        WHERE gaming_day = (SELECT max(gaming_day) FROM transfers WHERE gaming_day < day.gaming_day)
    ) AS previous_day_end
    FROM (SELECT gaming_day FROM moved UNION SELECT gaming_day FROM counted
          UNION SELECT gaming_day FROM untracked) AS day
), found AS (
    SELECT *, coalesce(last_event, previous_day_end) AS through
    FROM moved FULL JOIN counted USING (gaming_day, table_name)
    FULL JOIN untracked USING (gaming_day, table_name) JOIN days USING (gaming_day)
)
SELECT found.*, table_name AS "table", played.game, house_bank.at_start, house_bank.at_end,
       CASE WHEN opens_with_count THEN (
           SELECT closer FROM counts AS c
           WHERE c.table_name = found.table_name AND counted_day = found.gaming_day - 1
             AND agrees_with IS NOT NULL AND c.event + 0 <= %(position)s
           ORDER BY c.event + 0 DESC LIMIT 1
       ) END AS last_closer,
       EXISTS (
           SELECT FROM tenure_starts AS s
           WHERE s.game = played.game AND banker = 'house' AND acquired_by = 'table_opened' OFFSET 0
       ) AS is_house_banked
FROM found,
LATERAL (
    -- A day with only a count can come before the table's first opening.
    SELECT coalesce({game_at(found.table_name, found.through)}, (
        SELECT game FROM table_games AS g WHERE g.table_name = found.table_name
        ORDER BY first_event LIMIT 1
    )) AS game OFFSET 0
) AS played,
LATERAL (
    SELECT sum(balance) FILTER (WHERE is_start) AS at_start,
           sum(balance) FILTER (WHERE NOT is_start) AS at_end
    FROM (VALUES (true, previous_day_end), (false, through)) AS moment (is_start, event),
    LATERAL (
        SELECT 'bank:' || table_name || ':' || tenure AS account, banker FROM tenure_starts AS s
        WHERE s.table_name = found.table_name AND s.event <= moment.event
        ORDER BY s.event DESC LIMIT 1
    ) AS bank,
    LATERAL (
        (SELECT event, debit_balance AS balance FROM transfers AS t
         WHERE debit_account = account AND t.event <= moment.event
         ORDER BY debit_account DESC, t.event DESC LIMIT 1)
        UNION ALL
        (SELECT event, credit_balance FROM transfers AS t
         WHERE credit_account = account AND t.event <= moment.event
         ORDER BY credit_account DESC, t.event DESC LIMIT 1)
        ORDER BY event DESC LIMIT 1
    ) AS latest
    WHERE banker = 'house'
) AS house_bank
WHERE %(game)s::text IS NULL OR played.game = %(game)s
ORDER BY gaming_day, table_name;

-- name: levies
-- Whatever else moves the two levy accounts is a correction. Its transfer names no customer, so
-- one customer's corrections and net are unknown, and null.
SELECT gaming_day, t.table_name AS "table", game,
       count(DISTINCT coup) FILTER (WHERE is_levy) AS coups,
       coalesce(sum(amount) FILTER (WHERE kind = 'commission'), 0) AS commission,
       coalesce(sum(amount) FILTER (WHERE kind = 'cagnotte'), 0) AS cagnotte,
       coalesce(sum(amount) FILTER (WHERE is_levy), 0) AS total,
       CASE WHEN %(customer)s::text IS NULL
            THEN coalesce(sum(change) FILTER (WHERE NOT is_levy), 0) END AS corrections,
       CASE WHEN %(customer)s::text IS NULL THEN sum(change) END AS net,
       CASE WHEN min(account) = max(account) THEN min(account) END AS account
FROM transfers AS t,
LATERAL (
    SELECT kind IN ('commission', 'cagnotte') AS is_levy,
           credit_account IN ('house:commission', 'house:cagnotte') AS is_gain
) AS sort,
LATERAL (
    SELECT CASE WHEN is_gain THEN credit_account ELSE debit_account END AS account,
           CASE WHEN is_gain THEN amount ELSE -amount END AS change
) AS side,
LATERAL {game_at(t.table_name, t.event)} AS played
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND account IN ('house:commission', 'house:cagnotte')
  AND (%(table)s::text IS NULL OR t.table_name = %(table)s)
  AND (%(game)s::text IS NULL OR game = %(game)s)
  AND (%(customer)s::text IS NULL OR customer = %(customer)s)
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
