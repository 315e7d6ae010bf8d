-- The Postgres migration of the same name explains each change.

CREATE UNIQUE INDEX uploaded_runs ON runs (slot) WHERE kind = 'offline';

ALTER TABLE players ADD coins_spent_offline INTEGER NOT NULL DEFAULT 0;
