-- Friends, recovery, private races, ghosts, streaks, weeks and moderation.

ALTER TABLE players ADD audience TEXT NOT NULL DEFAULT 'friends';
-- Made when it is first asked for.
ALTER TABLE players ADD friend_code TEXT;
-- The client's own JSON.
ALTER TABLE players ADD settings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE players ADD banned_at BIGINT;
CREATE UNIQUE INDEX players_by_friend_code ON players (friend_code) WHERE friend_code IS NOT NULL;
UPDATE players SET audience = 'link' WHERE league = 'bots';

ALTER TABLE tokens ADD label TEXT NOT NULL DEFAULT '';

-- A player's recovery code and pairing code.
CREATE TABLE keys (
    player_id  BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    hash       BYTEA NOT NULL UNIQUE,
    expires_at BIGINT,
    PRIMARY KEY (player_id, kind)
);

-- What one player says of another: asked, friend or blocked. Friends have a row each way.
CREATE TABLE ties (
    player_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    other_id  BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    PRIMARY KEY (player_id, other_id)
);
CREATE INDEX ties_by_other ON ties (other_id);

-- Each round is the heat private/<code>/<round>.
CREATE TABLE private_races (
    code       TEXT PRIMARY KEY,
    league     TEXT NOT NULL,
    game       TEXT NOT NULL,
    is_daily   BOOLEAN NOT NULL,
    round      BIGINT NOT NULL,
    starts_at  BIGINT,
    arrivals   BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX private_races_by_expiry ON private_races (expires_at);

CREATE TABLE entrants (
    code          TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    player_id     BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    lane          BIGINT NOT NULL,
    is_ready      BOOLEAN NOT NULL,
    -- Renewed by the node that has the player's socket.
    present_until BIGINT NOT NULL,
    PRIMARY KEY (code, player_id)
);
CREATE INDEX entrants_by_player ON entrants (player_id);

CREATE TABLE invitations (
    player_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    from_id   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    code      TEXT NOT NULL REFERENCES private_races ON DELETE CASCADE,
    PRIMARY KEY (player_id, from_id)
);
CREATE INDEX invitations_by_sender ON invitations (from_id);
CREATE INDEX invitations_by_race ON invitations (code);

-- Who saw a board of a private heat before they had a lane in it.
CREATE TABLE peeks (
    player_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    heat      TEXT NOT NULL,
    PRIMARY KEY (player_id, heat)
);

-- A ghost runs in its lane unless a racer has taken that.
CREATE TABLE ghosts (
    heat   TEXT NOT NULL,
    lane   BIGINT NOT NULL,
    run_id BIGINT NOT NULL REFERENCES runs ON DELETE CASCADE,
    PRIMARY KEY (heat, lane)
);
CREATE INDEX ghosts_by_run ON ghosts (run_id);

CREATE TABLE streak_days (
    player_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    day       TEXT NOT NULL,
    PRIMARY KEY (player_id, day)
);
INSERT INTO streak_days
SELECT DISTINCT player_id, day FROM runs
WHERE day IS NOT NULL AND result NOT LIKE '%"rank_key":null%'
    AND (kind = 'daily' OR day = to_char(to_timestamp(starts_at / 1000) AT TIME ZONE 'UTC', 'YYYY-MM-DD'));

-- The first hundred of a day's board, as a JSON list of ids, when its week was last scored.
CREATE TABLE day_leaders (
    league  TEXT NOT NULL,
    game    TEXT NOT NULL,
    day     TEXT NOT NULL,
    players TEXT NOT NULL,
    PRIMARY KEY (league, game, day)
);

CREATE TABLE reports (
    player_id   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    reporter_id BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player_id, reporter_id)
);
CREATE INDEX reports_by_reporter ON reports (reporter_id);

-- Held or struck, as in the result.
ALTER TABLE runs ADD review TEXT;
CREATE INDEX held_runs ON runs (id) WHERE review = 'held';
CREATE INDEX runs_by_day ON runs (player_id, day) WHERE day IS NOT NULL;

DROP INDEX bests_by_board;
CREATE INDEX bests_by_rank ON bests (league, game, board, rank_key, player_id);
CREATE INDEX bests_by_age ON bests (league, game, board, run_id);
-- Erasing a run looks for rows that refer to it.
CREATE INDEX bests_by_run ON bests (run_id);
CREATE INDEX attempts_by_run ON attempts (run_id);

-- Earlier dailies reach their weeks through the outbox, and their boards by moves here. A rank
-- key is a race time above 22 bits of moves; by moves, the two change places.
INSERT INTO outbox (player_id, league, game, board)
SELECT player_id, league, game, board FROM bests
WHERE run_id IN (SELECT id FROM runs WHERE kind = 'daily');
INSERT INTO bests (player_id, league, game, board, rank_key, run_id)
SELECT bests.player_id, league, bests.game, 'moves-' || bests.board,
    ((rank_key & 4194303) << 22) | least(rank_key >> 22, 4194303), run_id
FROM bests JOIN runs ON runs.id = run_id
WHERE kind = 'daily' AND result NOT LIKE '%"race_time_ms":null%';
