-- The projection of markers.

CREATE TABLE marker_change_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    marker text COLLATE "C" NOT NULL,
    change text NOT NULL,
    transfer text COLLATE "C" NOT NULL,
    amount bigint,
    customer text COLLATE "C",
    table_name text COLLATE "C",
    owed_since date,
    replaces text COLLATE "C",
    replaced_by text COLLATE "C"
);
CREATE INDEX ON marker_change_rows (marker, event);

CREATE TABLE marker_list_rows (
    event bigint PRIMARY KEY,
    customer text COLLATE "C" NOT NULL,
    markers text NOT NULL
);
CREATE INDEX ON marker_list_rows (customer, event);

CREATE VIEW marker_changes AS SELECT * FROM marker_change_rows;
CREATE VIEW marker_lists AS SELECT * FROM marker_list_rows;
