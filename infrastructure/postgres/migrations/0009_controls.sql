-- Every kind of text that says who somebody is has a name that starts with "identity".
CREATE OR REPLACE VIEW notes AS
SELECT hash, salt, kind, subject, content FROM texts WHERE kind NOT LIKE 'identity%';
