-- Who is signed in to the console. No view shows it, so the auditor's role cannot read it.
-- Only `encrypted` is believed: holder and used are copies, for choosing which rows to drop.
CREATE TABLE sign_ins (
    cookie_hash text PRIMARY KEY,
    holder text NOT NULL,
    used double precision NOT NULL,  -- POSIX seconds
    encrypted text NOT NULL
);
