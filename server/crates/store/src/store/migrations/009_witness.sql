-- What the database knows of itself and of the journal, so that a start notices if either has lost something.
CREATE TABLE witness (
    commits INTEGER NOT NULL,
    -- The journal has held an area just below this.
    next_area INTEGER NOT NULL,
    -- A JSON array of the lobby and the persistent rooms.
    rooms TEXT NOT NULL
) STRICT;

-- Where somebody has signed in, there has been a lobby.
INSERT INTO witness VALUES (0, EXISTS (SELECT 1 FROM accounts), '[]');
