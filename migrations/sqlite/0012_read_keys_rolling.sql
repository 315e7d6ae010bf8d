-- The Postgres migration of the same name explains each change.

CREATE TABLE read_keys (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       BLOB NOT NULL UNIQUE,
    note       TEXT NOT NULL,
    club_id    INTEGER REFERENCES clubs ON DELETE CASCADE,
    maker_id   INTEGER REFERENCES players ON DELETE CASCADE,
    created_at INTEGER NOT NULL
);
CREATE INDEX read_keys_by_club ON read_keys (club_id);
CREATE INDEX read_keys_by_maker ON read_keys (maker_id);
