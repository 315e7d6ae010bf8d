-- The Postgres migration of the same name explains each change.

ALTER TABLE players ADD role TEXT;
CREATE INDEX staff ON players (id) WHERE role IS NOT NULL;
ALTER TABLE players ADD replaced_name TEXT;

ALTER TABLE reports ADD reported_name TEXT;

CREATE TABLE owner_links (
    hash       BLOB PRIMARY KEY,
    expires_at INTEGER NOT NULL
);

CREATE TABLE audit_log (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    done_at   INTEGER NOT NULL,
    actor_id  INTEGER,
    act       TEXT NOT NULL,
    player_id INTEGER,
    run_id    INTEGER,
    detail    TEXT NOT NULL
);

CREATE TABLE site_invitations (
    code       TEXT PRIMARY KEY,
    note       TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER,
    max_uses   INTEGER,
    uses       INTEGER NOT NULL
);

CREATE TABLE run_reports (
    run_id      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    reporter_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (run_id, reporter_id)
);
CREATE INDEX run_reports_by_reporter ON run_reports (reporter_id);

CREATE TABLE barred_words (
    word TEXT PRIMARY KEY
);

CREATE TABLE logos (
    pixels INTEGER PRIMARY KEY,
    png    BLOB NOT NULL
);
