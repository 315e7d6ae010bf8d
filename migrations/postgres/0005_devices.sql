-- When the token was last used, to within a day. It is 0 until its first use, and null for a
-- token that was stored before visits were noted.
ALTER TABLE tokens ADD seen_at BIGINT;

-- The id of the device that made the code.
ALTER TABLE keys ADD made_by BYTEA;

-- Recovery codes that work, but that the player has not said they have saved.
CREATE TABLE unconfirmed_keys (
    hash       BYTEA PRIMARY KEY,
    player_id  BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    created_at BIGINT NOT NULL
);
CREATE INDEX unconfirmed_keys_by_player ON unconfirmed_keys (player_id);

-- The name that a blocked player is listed under: one that the blocker had seen.
ALTER TABLE ties ADD known_as TEXT;
UPDATE ties SET known_as = (SELECT name FROM players WHERE id = other_id) WHERE kind = 'blocked';
