-- What else a coup can be found by: banco_call, cut_stake, and how each correction left it,
-- which is voided or stands. A coup that stands has its wagers' nets.
CREATE TABLE coup_mark_rows (
    event bigint PRIMARY KEY,
    coup text COLLATE "C" NOT NULL,
    mark text NOT NULL,
    nets json
);
CREATE INDEX ON coup_mark_rows (coup);

CREATE VIEW coup_marks AS SELECT * FROM coup_mark_rows;
