-- SQLite leaves copies of a row behind when it moves one between pages, even with secure_delete. These rows never
-- move: they are appended, keep their size and are never deleted. So overwriting a hash erases its only copy.
CREATE TABLE passwords (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL UNIQUE,
    -- Padded with spaces, and nothing but spaces once the account is deleted.
    hash TEXT NOT NULL CHECK (length(hash) = 128)
) STRICT;
INSERT INTO passwords SELECT NULL, id, printf('%-128s', password_hash) FROM accounts WHERE password_hash IS NOT NULL;

CREATE TRIGGER password_goes_with_account AFTER DELETE ON accounts BEGIN
    UPDATE passwords SET hash = printf('%128s', '') WHERE account = old.id;
END;

-- The table's check keeps the old column from being dropped. It is NULL for a guest, and otherwise empty.
UPDATE accounts SET password_hash = '' WHERE password_hash IS NOT NULL;
ALTER TABLE accounts RENAME COLUMN password_hash TO registered;

-- Has a row until the file has been rebuilt without the hashes that earlier builds have left in its unused space.
CREATE TABLE vacuum_due (due INTEGER NOT NULL) STRICT;
INSERT INTO vacuum_due SELECT 1 FROM sqlite_sequence WHERE name = 'accounts';
