ALTER TABLE results ADD COLUMN private INTEGER NOT NULL DEFAULT 0;

ALTER TABLE participants ADD COLUMN idle INTEGER NOT NULL DEFAULT 0;
-- A JSON string that says why the outcome does not count as usual, or null.
ALTER TABLE participants ADD COLUMN remark TEXT NOT NULL DEFAULT 'null';
