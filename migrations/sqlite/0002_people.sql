-- The Postgres migration of the same name explains each table.

ALTER TABLE players ADD audience TEXT NOT NULL DEFAULT 'friends';
ALTER TABLE players ADD friend_code TEXT;
ALTER TABLE players ADD settings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE players ADD banned_at INTEGER;
CREATE UNIQUE INDEX players_by_friend_code ON players (friend_code) WHERE friend_code IS NOT NULL;
UPDATE players SET audience = 'link' WHERE league = 'bots';

ALTER TABLE tokens ADD label TEXT NOT NULL DEFAULT '';

CREATE TABLE keys (
    player_id  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    expires_at INTEGER,
    PRIMARY KEY (player_id, kind)
);

CREATE TABLE ties (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    other_id  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    PRIMARY KEY (player_id, other_id)
);
CREATE INDEX ties_by_other ON ties (other_id);

CREATE TABLE private_races (
    code       TEXT PRIMARY KEY,
    league     TEXT NOT NULL,
    game       TEXT NOT NULL,
    is_daily   BOOLEAN NOT NULL,
    round      INTEGER NOT NULL,
    starts_at  INTEGER,
    arrivals   INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
);
CREATE INDEX private_races_by_expiry ON private_races (expires_at);

CREATE TABLE entrants (
    code          TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    player_id     INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    lane          INTEGER NOT NULL,
    is_ready      BOOLEAN NOT NULL,
    present_until INTEGER NOT NULL,
    PRIMARY KEY (code, player_id)
);
CREATE INDEX entrants_by_player ON entrants (player_id);

CREATE TABLE invitations (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    from_id   INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    code      TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    PRIMARY KEY (player_id, from_id)
);
CREATE INDEX invitations_by_sender ON invitations (from_id);
CREATE INDEX invitations_by_race ON invitations (code);

CREATE TABLE peeks (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    heat      TEXT NOT NULL,
    PRIMARY KEY (player_id, heat)
);

CREATE TABLE ghosts (
    heat   TEXT NOT NULL,
    lane   INTEGER NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    PRIMARY KEY (heat, lane)
);
CREATE INDEX ghosts_by_run ON ghosts (run_id);

CREATE TABLE streak_days (
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    day       TEXT NOT NULL,
    PRIMARY KEY (player_id, day)
);
INSERT INTO streak_days
SELECT DISTINCT player_id, day FROM runs
WHERE day IS NOT NULL AND result NOT LIKE '%"rank_key":null%'
    AND (kind = 'daily' OR day = date(starts_at / 1000, 'unixepoch'));

CREATE TABLE day_leaders (
    league  TEXT NOT NULL,
    game    TEXT NOT NULL,
    day     TEXT NOT NULL,
    players TEXT NOT NULL,
    PRIMARY KEY (league, game, day)
);

CREATE TABLE reports (
    player_id   INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    reporter_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player_id, reporter_id)
);
CREATE INDEX reports_by_reporter ON reports (reporter_id);

ALTER TABLE runs ADD review TEXT;
CREATE INDEX held_runs ON runs (id) WHERE review = 'held';
CREATE INDEX runs_by_day ON runs (player_id, day) WHERE day IS NOT NULL;

DROP INDEX bests_by_board;
CREATE INDEX bests_by_rank ON bests (league, game, board, rank_key, player_id);
CREATE INDEX bests_by_age ON bests (league, game, board, run_id);
CREATE INDEX bests_by_run ON bests (run_id);
CREATE INDEX attempts_by_run ON attempts (run_id);

INSERT INTO outbox (player_id, league, game, board)
SELECT player_id, league, game, board FROM bests
WHERE run_id IN (SELECT id FROM runs WHERE kind = 'daily');
INSERT INTO bests (player_id, league, game, board, rank_key, run_id)
SELECT bests.player_id, league, bests.game, 'moves-' || bests.board,
    ((rank_key & 4194303) << 22) | min(rank_key >> 22, 4194303), run_id
FROM bests JOIN runs ON runs.id = run_id
WHERE kind = 'daily' AND result NOT LIKE '%"race_time_ms":null%';
