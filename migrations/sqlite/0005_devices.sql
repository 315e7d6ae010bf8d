-- The Postgres migration of the same name explains each change.

ALTER TABLE tokens ADD seen_at INTEGER;

ALTER TABLE keys ADD made_by BLOB;

CREATE TABLE unconfirmed_keys (
    hash       BLOB PRIMARY KEY,
    player_id  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    created_at INTEGER NOT NULL
);
CREATE INDEX unconfirmed_keys_by_player ON unconfirmed_keys (player_id);

ALTER TABLE ties ADD known_as TEXT;
UPDATE ties SET known_as = (SELECT name FROM players WHERE id = other_id) WHERE kind = 'blocked';
