-- A JSON array, by team. It is empty where `winner` says it all.
ALTER TABLE results ADD COLUMN places TEXT NOT NULL DEFAULT '[]';
-- In co-op, the rating that the team was measured against.
ALTER TABLE results ADD COLUMN challenge INTEGER;
-- How far into the match a late joiner came.
ALTER TABLE participants ADD COLUMN late_seconds INTEGER;
