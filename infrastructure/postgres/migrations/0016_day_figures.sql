-- A prepared day names its figures by their SHA-256, and they name the day's record likewise, so a
-- row proves itself. The log gives them again: `croupier rebuild` puts back any that is missing.
CREATE TABLE day_figure_copies (
    hash text COLLATE "C" PRIMARY KEY,
    figures bytea NOT NULL
);

CREATE VIEW day_figures AS SELECT hash, figures FROM day_figure_copies;
