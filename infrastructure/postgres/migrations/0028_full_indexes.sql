-- These keys only ever rise, so the tenth of each page that an index keeps free is never used.
-- Pages that are already written stay as they are.
ALTER INDEX IF EXISTS events_in_order SET (fillfactor = 100);
ALTER INDEX IF EXISTS transfer_rows_pkey SET (fillfactor = 100);
ALTER INDEX IF EXISTS wager_rows_pkey SET (fillfactor = 100);
