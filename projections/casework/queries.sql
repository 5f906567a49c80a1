-- name: coups
SELECT coup AS name, gaming_day FROM coup_openings WHERE coup = ANY (%(names)s);

-- name: transfers
-- Transfers have no index by id. That of a cage transfer names its person, who has one.
SELECT transfer AS name, gaming_day FROM transfers
WHERE transfer = ANY (%(at_cage)s) AND customer = ANY (%(people)s)
UNION ALL
SELECT transfer, gaming_day FROM transfers
WHERE cardinality(%(others)s::text[]) > 0 AND transfer = ANY (%(others)s);

-- name: transfers_on
SELECT * FROM transfers
WHERE gaming_day = ANY (%(days)s) AND transfer = ANY (%(names)s) ORDER BY event + 0;

-- name: guests_of
SELECT guest, customer FROM guest_steps AS s
WHERE step = 'identified' AND customer = ANY (%(people)s) AND event <= %(position)s
  AND NOT EXISTS (
      SELECT FROM guest_steps
      WHERE guest = s.guest AND step = 'identification_undone'
        AND event > s.event AND event <= %(position)s
  )
ORDER BY event;

-- name: movements
SELECT t.*, coalesce((
    -- A transfer stands again if the last reversal that names it is an undo.
    SELECT NOT starts_with(r.reference, 'undo ') FROM transfers AS r
    WHERE r.kind IN ('reversal', 'cash_drop_reversal') AND r.event + 0 <= %(position)s
      AND r.reference IN (t.transfer COLLATE "default", 'undo ' || t.transfer COLLATE "default")
    ORDER BY r.event + 0 DESC LIMIT 1
), false) OR t.kind = 'marker' AND EXISTS (
    SELECT FROM transfers AS r
    WHERE r.customer = t.customer AND r.kind = 'marker_reversal' AND r.reference = t.reference
      AND r.event + 0 <= %(position)s
) AS is_reversed
FROM transfers AS t
WHERE t.customer = ANY (%(people)s) AND t.kind = ANY (%(kinds)s)
  AND t.gaming_day BETWEEN %(first_day)s AND %(last_day)s AND t.event + 0 <= %(position)s
ORDER BY t.event + 0;

-- name: play
WITH settled AS NOT MATERIALIZED (
    SELECT e.event, e.gaming_day, e.bank_after - e.bank_before AS bank_net,
           o.table_name, o.game, o.banker
    FROM coup_endings AS e, LATERAL (SELECT * FROM coup_openings WHERE coup = e.coup LIMIT 1) AS o
    WHERE e.gaming_day BETWEEN %(first_day)s AND %(last_day)s AND e.event + 0 <= %(position)s
      AND e.status = 'settled'
), stakes AS (
    SELECT s.event, s.gaming_day, s.table_name, s.game, w.customer AS person, 'bettor' AS role,
           w.spot, w.stake, w.net, 0 AS bank_net
    FROM wagers AS w JOIN settled AS s USING (event)
    WHERE w.customer = ANY (%(people)s)
    UNION ALL
    SELECT s.event, s.gaming_day, s.table_name, s.game, s.banker, 'banker',
           w.spot, w.stake, 0, s.bank_net
    FROM settled AS s, LATERAL (SELECT * FROM wagers WHERE event = s.event OFFSET 0) AS w
    WHERE s.banker = ANY (%(people)s)
      -- Most people never bank, and for them this spares reading the period's coups.
      AND EXISTS (SELECT FROM tenure_starts WHERE banker = ANY (%(people)s))
), by_coup AS (
    SELECT gaming_day, table_name, game, person, role, sum(stake) AS staked,
           sum(net) + min(bank_net) AS net,
           2 * least(
               coalesce(sum(stake) FILTER (WHERE spot = 'player'), 0),
               coalesce(sum(stake) FILTER (WHERE spot = 'banker'), 0)
           ) AS cancelled
    FROM stakes GROUP BY event, gaming_day, table_name, game, person, role
)
SELECT gaming_day, table_name, game, person, role, count(*) AS coups, sum(staked) AS staked,
       sum(staked - cancelled) AS at_risk, sum(net) AS net
FROM by_coup GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5;

-- name: restated_days
SELECT t.gaming_day FROM guest_steps AS s JOIN transfers AS t ON t.customer = s.guest
WHERE s.event > %(position)s AND s.step IN ('identified', 'identification_undone')
  AND t.gaming_day + 0 <= %(through)s
UNION
SELECT t.gaming_day FROM transfers AS r, LATERAL (
    SELECT gaming_day FROM transfers
    WHERE customer = r.customer AND transfer = replace(r.reference, 'undo ', '') COLLATE "C"
    OFFSET 0
) AS t
WHERE r.event > %(position)s AND r.kind || '' IN ('reversal', 'cash_drop_reversal')
  AND t.gaming_day <= %(through)s;
