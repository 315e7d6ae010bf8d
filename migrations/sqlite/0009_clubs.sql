-- The Postgres migration of the same name explains each change.

CREATE TABLE clubs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    league         TEXT NOT NULL,
    name           TEXT NOT NULL,
    code           TEXT NOT NULL UNIQUE,
    needs_approval BOOLEAN NOT NULL,
    is_invitation  BOOLEAN NOT NULL,
    crowned_until  TEXT NOT NULL
);

CREATE TABLE club_members (
    club_id        INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    player_id      INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    role           TEXT NOT NULL,
    name           TEXT,
    is_name_locked BOOLEAN NOT NULL,
    may_watch      BOOLEAN NOT NULL,
    joined_at      INTEGER NOT NULL,
    PRIMARY KEY (club_id, player_id)
);
CREATE INDEX clubs_by_player ON club_members (player_id);

CREATE TABLE club_champions (
    club_id   INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    period    TEXT NOT NULL,
    first_day TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    points    INTEGER NOT NULL,
    PRIMARY KEY (club_id, period, first_day, player_id)
);
CREATE INDEX championships_by_player ON club_champions (player_id);

ALTER TABLE players ADD has_clubs BOOLEAN NOT NULL DEFAULT FALSE;
