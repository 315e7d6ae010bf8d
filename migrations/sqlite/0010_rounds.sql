-- The Postgres migration of the same name explains each change.

CREATE TABLE race_rounds (
    code       TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    round      INTEGER NOT NULL,
    game       TEXT NOT NULL,
    mode       TEXT NOT NULL DEFAULT 'daily',
    is_daily   BOOLEAN NOT NULL,
    limit_ms   INTEGER,
    deal       BLOB NOT NULL DEFAULT x'',
    planned_at INTEGER,
    starts_at  INTEGER,
    ends_at    INTEGER,
    is_scored  BOOLEAN NOT NULL DEFAULT FALSE,
    due_at     INTEGER,
    PRIMARY KEY (code, round)
);
CREATE INDEX due_rounds ON race_rounds (due_at) WHERE due_at IS NOT NULL;
INSERT INTO race_rounds (code, round, game, is_daily, starts_at)
SELECT code, round, game, is_daily, starts_at FROM private_races;
ALTER TABLE private_races DROP COLUMN game;
ALTER TABLE private_races DROP COLUMN is_daily;
ALTER TABLE private_races DROP COLUMN starts_at;

ALTER TABLE private_races ADD title TEXT;
ALTER TABLE private_races ADD pacing TEXT NOT NULL DEFAULT 'ready';
ALTER TABLE private_races ADD last_round INTEGER;
ALTER TABLE private_races ADD break_ms INTEGER NOT NULL DEFAULT 30000;
ALTER TABLE private_races ADD asks_names BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE private_races ADD is_locked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE private_races ADD shows_boards BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE private_races ADD is_over BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE entrants ADD name TEXT;
ALTER TABLE entrants ADD is_name_locked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE entrants ADD is_maker BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE entrants ADD plays BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE entrants ADD is_removed BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE entrants SET is_maker = TRUE
WHERE lane = (SELECT min(lane) FROM entrants earliest WHERE earliest.code = entrants.code);
CREATE INDEX race_makers ON entrants (code) WHERE is_maker;

CREATE TABLE race_results (
    code      TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    round     INTEGER NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    place     INTEGER,
    points    INTEGER NOT NULL,
    outcome   TEXT,
    run_id    INTEGER REFERENCES runs ON DELETE SET NULL,
    PRIMARY KEY (code, round, player_id)
);
CREATE INDEX race_results_by_player ON race_results (player_id);
CREATE INDEX race_results_by_run ON race_results (run_id);

CREATE TABLE club_races (
    code    TEXT PRIMARY KEY REFERENCES private_races ON DELETE CASCADE,
    club_id INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    made_at INTEGER NOT NULL
);
CREATE INDEX races_by_club ON club_races (club_id, made_at);
