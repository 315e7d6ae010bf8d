-- The Postgres migration of the same name explains each change.

ALTER TABLE entrants ADD ready_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entrants ADD has_left BOOLEAN NOT NULL DEFAULT FALSE;
