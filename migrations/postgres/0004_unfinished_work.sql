-- Work on one player's rows that is too long for one transaction: 'recount' or 'erase'.
CREATE TABLE player_jobs (
    player_id BIGINT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    -- The last run that a recount has read.
    after_run BIGINT NOT NULL
);

-- Which live rankings belong to this database. It has one row, which each start of a node renews.
CREATE TABLE ranking_state (
    id         BIGINT PRIMARY KEY CHECK (id = 1),
    generation TEXT NOT NULL,
    -- Writes to the rankings are numbered: the last that was begun, and the last known to be made.
    begun      BIGINT NOT NULL,
    applied    BIGINT NOT NULL
);
DELETE FROM settings WHERE name IN ('generation', 'turn');
