-- The Postgres migration of the same name explains each table.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE players (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    league     TEXT NOT NULL,
    name       TEXT NOT NULL,
    watch_code TEXT NOT NULL UNIQUE,
    coins      INTEGER NOT NULL DEFAULT 0 CHECK (coins >= 0),
    created_at INTEGER NOT NULL
);

CREATE TABLE tokens (
    hash       BLOB PRIMARY KEY,
    player_id  INTEGER NOT NULL REFERENCES players,
    created_at INTEGER NOT NULL
);
CREATE INDEX tokens_by_player ON tokens (player_id);

CREATE TABLE dailies (
    league TEXT NOT NULL,
    game   TEXT NOT NULL,
    day    TEXT NOT NULL,
    deal   BLOB NOT NULL,
    PRIMARY KEY (league, game, day)
);

CREATE TABLE runs (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    player_id     INTEGER NOT NULL REFERENCES players,
    game          TEXT NOT NULL,
    mode          TEXT NOT NULL,
    kind          TEXT NOT NULL,
    day           TEXT,
    slot          TEXT NOT NULL,
    deal          BLOB NOT NULL,
    rules_version INTEGER NOT NULL,
    starts_at     INTEGER NOT NULL,
    deadline      INTEGER,
    heat          TEXT,
    lane          INTEGER,
    board         TEXT,
    is_public     BOOLEAN NOT NULL,
    epoch         INTEGER NOT NULL,
    owner         TEXT NOT NULL,
    ended_at      INTEGER,
    result        TEXT
);
CREATE UNIQUE INDEX open_runs ON runs (player_id, game, slot) WHERE ended_at IS NULL;
CREATE INDEX runs_by_player ON runs (player_id, id);
CREATE INDEX runs_by_deadline ON runs (deadline) WHERE ended_at IS NULL AND deadline IS NOT NULL;
CREATE INDEX runs_by_heat ON runs (heat) WHERE heat IS NOT NULL;

CREATE TABLE actions (
    run_id  INTEGER NOT NULL,
    seq     INTEGER NOT NULL,
    epoch   INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    action  BLOB NOT NULL,
    diff    BLOB NOT NULL,
    PRIMARY KEY (run_id, seq)
) WITHOUT ROWID;

CREATE TABLE attempts (
    player_id INTEGER NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    day       TEXT NOT NULL,
    run_id    INTEGER REFERENCES runs,
    PRIMARY KEY (player_id, game, day)
);

CREATE TABLE starting_gates (
    name      TEXT PRIMARY KEY,
    starts_at INTEGER NOT NULL,
    arrivals  INTEGER NOT NULL
);

CREATE TABLE bests (
    player_id INTEGER NOT NULL REFERENCES players,
    league    TEXT NOT NULL,
    game      TEXT NOT NULL,
    board     TEXT NOT NULL,
    rank_key  INTEGER NOT NULL,
    run_id    INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (player_id, game, board)
);
CREATE INDEX bests_by_board ON bests (league, game, board);

CREATE TABLE outbox (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    player_id INTEGER NOT NULL,
    league    TEXT NOT NULL,
    game      TEXT NOT NULL,
    board     TEXT NOT NULL
);

CREATE TABLE ledger (
    player_id  INTEGER NOT NULL REFERENCES players,
    reason     TEXT NOT NULL,
    coins      INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (player_id, reason)
);
