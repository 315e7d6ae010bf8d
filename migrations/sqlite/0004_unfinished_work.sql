-- Work on one player's rows that is too long for one transaction: 'recount' or 'erase'.
CREATE TABLE player_jobs (
    player_id INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    -- The last run that a recount has read.
    after_run INTEGER NOT NULL
);

-- Which live rankings belong to this database. It has one row, which each start of a node renews.
CREATE TABLE ranking_state (
    id         INTEGER PRIMARY KEY CHECK (id = 1),
    generation TEXT NOT NULL,
    -- Writes to the rankings are numbered: the last that was begun, and the last known to be made.
    begun      INTEGER NOT NULL,
    applied    INTEGER NOT NULL
);
DELETE FROM settings WHERE name IN ('generation', 'turn');
