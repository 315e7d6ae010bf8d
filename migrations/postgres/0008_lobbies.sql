-- When the entrant last said that they were ready.
ALTER TABLE entrants ADD ready_at BIGINT NOT NULL DEFAULT 0;
-- They left the lobby themselves, so no round waits for them to come back.
ALTER TABLE entrants ADD has_left BOOLEAN NOT NULL DEFAULT FALSE;
