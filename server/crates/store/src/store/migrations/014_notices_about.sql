-- The player whose name the title begins with. The name is not stored, so the notice follows a rename, and it goes
-- with their account.
ALTER TABLE notices ADD COLUMN about INTEGER REFERENCES accounts ON DELETE CASCADE;
CREATE INDEX notices_by_about ON notices (about) WHERE about IS NOT NULL;
