-- name: copy
SELECT figures FROM day_figures WHERE hash = %s;

-- name: keep
INSERT INTO day_figure_copies (hash, figures) VALUES (%s, %s)
ON CONFLICT (hash) DO UPDATE SET figures = excluded.figures
WHERE day_figure_copies.figures <> excluded.figures;
