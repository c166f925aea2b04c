-- An account has a row from its first result on.
CREATE TABLE profiles (
    account INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    experience INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    escapes INTEGER NOT NULL
) STRICT;

-- The experience that results give. One row, which the lobby keeps equal to its game data.
CREATE TABLE awards (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    win INTEGER NOT NULL,
    draw INTEGER NOT NULL,
    loss INTEGER NOT NULL,
    unrated_percent INTEGER NOT NULL
) STRICT;

ALTER TABLE participants ADD COLUMN experience INTEGER NOT NULL DEFAULT 0;
ALTER TABLE participants ADD COLUMN rating_change INTEGER;

-- What `account` thinks of `other`. A friendship is a row each way.
CREATE TABLE contacts (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('asked', 'friend', 'blocked')),
    PRIMARY KEY (account, other)
) STRICT, WITHOUT ROWID;
CREATE INDEX contacts_by_other ON contacts (other, kind);

CREATE TABLE guilds (
    id INTEGER PRIMARY KEY AUTOINCREMENT CHECK (id <= 4294967295),
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE guild_members (
    -- Grows in order of joining.
    seniority INTEGER PRIMARY KEY,
    account INTEGER NOT NULL UNIQUE REFERENCES accounts ON DELETE CASCADE,
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    -- 0 member, 1 officer, 2 leader.
    role INTEGER NOT NULL CHECK (role BETWEEN 0 AND 2)
) STRICT;
CREATE INDEX guild_members_by_guild ON guild_members (guild, role DESC, seniority);

-- A trigger, so that it also holds when the leader's account is deleted.
CREATE TRIGGER guild_outlives_its_leader AFTER DELETE ON guild_members WHEN old.role = 2 BEGIN
    UPDATE guild_members SET role = 2 WHERE seniority =
        (SELECT seniority FROM guild_members WHERE guild = old.guild ORDER BY role DESC, seniority LIMIT 1);
    DELETE FROM guilds WHERE id = old.guild AND NOT EXISTS (SELECT 1 FROM guild_members WHERE guild = old.guild);
END;

CREATE TABLE guild_requests (
    guild INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    -- 1 if the guild has invited the account, 0 if the account has applied.
    invited INTEGER NOT NULL,
    PRIMARY KEY (guild, account)
) STRICT, WITHOUT ROWID;
CREATE INDEX guild_requests_by_account ON guild_requests (account);

CREATE TABLE standings (
    -- A mode's name and an account, or '' and a guild.
    board TEXT NOT NULL,
    id INTEGER NOT NULL,
    -- Weng-Lin's two numbers, and the first as players see it.
    skill REAL NOT NULL,
    uncertainty REAL NOT NULL,
    points INTEGER NOT NULL CHECK (points BETWEEN 0 AND 9999),
    matches INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    -- One number that orders a board, so that an index finds a row's neighbours however many are tied with it.
    place INTEGER NOT NULL AS (points * 4294967296 - id) STORED,
    PRIMARY KEY (id, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_place ON standings (board, place);

CREATE TRIGGER standings_go_with_account AFTER DELETE ON accounts BEGIN
    DELETE FROM standings WHERE id = old.id AND board != '';
END;
CREATE TRIGGER standings_go_with_guild AFTER DELETE ON guilds BEGIN
    DELETE FROM standings WHERE id = old.id AND board = '';
END;

-- How many have each number of points. A rank is a sum over these, however long the board is.
CREATE TABLE tallies (
    board TEXT NOT NULL,
    points INTEGER NOT NULL,
    holders INTEGER NOT NULL,
    PRIMARY KEY (board, points)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER tally_added AFTER INSERT ON standings BEGIN
    INSERT INTO tallies VALUES (new.board, new.points, 1) ON CONFLICT DO UPDATE SET holders = holders + 1;
END;
CREATE TRIGGER tally_moved AFTER UPDATE OF points ON standings BEGIN
    UPDATE tallies SET holders = holders - 1 WHERE board = old.board AND points = old.points;
    INSERT INTO tallies VALUES (new.board, new.points, 1) ON CONFLICT DO UPDATE SET holders = holders + 1;
END;
CREATE TRIGGER tally_removed AFTER DELETE ON standings BEGIN
    UPDATE tallies SET holders = holders - 1 WHERE board = old.board AND points = old.points;
END;

-- The latest writes that an area asked for, so that one that is asked again after a crash happens once.
CREATE TABLE answered (
    id INTEGER PRIMARY KEY,
    area INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    -- Tells questions apart if the journal was lost and sequences began again.
    question_hash INTEGER NOT NULL,
    outcome BLOB NOT NULL,
    UNIQUE (area, sequence, question_hash)
) STRICT;
