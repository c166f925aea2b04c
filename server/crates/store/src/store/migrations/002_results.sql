CREATE TABLE results (
    area INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    map TEXT NOT NULL,
    seconds INTEGER NOT NULL,
    -- NULL for a draw.
    winner INTEGER,
    -- A JSON array, by team.
    scores TEXT NOT NULL,
    timed_out INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;

CREATE TABLE participants (
    area INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
    position INTEGER NOT NULL,
    -- No foreign key: a result is saved even if an account has gone since its match began.
    account INTEGER NOT NULL,
    team INTEGER NOT NULL,
    hero INTEGER,
    guild INTEGER,
    escaped INTEGER NOT NULL,
    -- A JSON object.
    stats TEXT NOT NULL,
    PRIMARY KEY (area, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX participants_by_account ON participants (account, area);
