-- A private race has rounds. Its `round` names the present one.
CREATE TABLE race_rounds (
    code       TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    round      BIGINT NOT NULL,
    game       TEXT NOT NULL,
    mode       TEXT NOT NULL DEFAULT 'daily',
    is_daily   BOOLEAN NOT NULL,
    -- Null for the daily's.
    limit_ms   BIGINT,
    -- The host's own board, and empty for any other.
    deal       BYTEA NOT NULL DEFAULT '',
    planned_at BIGINT,
    starts_at  BIGINT,
    ends_at    BIGINT,
    is_scored  BOOLEAN NOT NULL DEFAULT FALSE,
    -- From then on, nodes look whether the round can be moved on.
    due_at     BIGINT,
    PRIMARY KEY (code, round)
);
CREATE INDEX due_rounds ON race_rounds (due_at) WHERE due_at IS NOT NULL;
INSERT INTO race_rounds (code, round, game, is_daily, starts_at)
SELECT code, round, game, is_daily, starts_at FROM private_races;
ALTER TABLE private_races DROP COLUMN game;
ALTER TABLE private_races DROP COLUMN is_daily;
ALTER TABLE private_races DROP COLUMN starts_at;

ALTER TABLE private_races ADD title TEXT;
-- 'ready', 'host' or 'auto'.
ALTER TABLE private_races ADD pacing TEXT NOT NULL DEFAULT 'ready';
-- Its last round, or null if it plays on.
ALTER TABLE private_races ADD last_round BIGINT;
ALTER TABLE private_races ADD break_ms BIGINT NOT NULL DEFAULT 30000;
ALTER TABLE private_races ADD asks_names BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE private_races ADD is_locked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE private_races ADD shows_boards BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE private_races ADD is_over BOOLEAN NOT NULL DEFAULT FALSE;

-- For this race only. A host's correction locks it.
ALTER TABLE entrants ADD name TEXT;
ALTER TABLE entrants ADD is_name_locked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE entrants ADD is_maker BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE entrants ADD plays BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE entrants ADD is_removed BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE entrants SET is_maker = TRUE
WHERE lane = (SELECT min(lane) FROM entrants earliest WHERE earliest.code = entrants.code);
CREATE INDEX race_makers ON entrants (code) WHERE is_maker;

-- Written once, when the round is scored. It outlives the run.
CREATE TABLE race_results (
    code      TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    round     BIGINT NOT NULL,
    player_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    place     BIGINT,
    points    BIGINT NOT NULL,
    outcome   TEXT,
    run_id    BIGINT REFERENCES runs ON DELETE SET NULL,
    PRIMARY KEY (code, round, player_id)
);
CREATE INDEX race_results_by_player ON race_results (player_id);
CREATE INDEX race_results_by_run ON race_results (run_id);

CREATE TABLE club_races (
    code    TEXT PRIMARY KEY REFERENCES private_races ON DELETE CASCADE,
    club_id BIGINT NOT NULL REFERENCES clubs ON DELETE CASCADE,
    made_at BIGINT NOT NULL
);
CREATE INDEX races_by_club ON club_races (club_id, made_at);
