-- Columns that end in `_run` are in running time (see clock.rs), and so is tokens.expires_at from here on.

-- The clock's last saved reading.
CREATE TABLE clock (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    run INTEGER NOT NULL,
    unix INTEGER NOT NULL
) STRICT;
-- It goes on from the last sign of life, so that the first start with this schema needs no right wall clock either.
INSERT INTO clock SELECT 1, at, at FROM (SELECT signed_in_at AS at FROM accounts UNION ALL SELECT at FROM audit)
    ORDER BY at DESC LIMIT 1;

ALTER TABLE audit ADD COLUMN at_run INTEGER NOT NULL DEFAULT 0;
UPDATE audit SET at_run = at;
DROP INDEX audit_by_age;
CREATE INDEX audit_by_age ON audit (at_run);
