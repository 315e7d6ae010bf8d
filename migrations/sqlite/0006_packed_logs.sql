-- A finished run's whole log. A background job moves it here from `actions`.
CREATE TABLE packed_logs (
    run_id   INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    last_seq INTEGER NOT NULL,
    entries  BLOB NOT NULL
);

-- Work that one node does for all: who took it last, and when it may be taken again.
CREATE TABLE due_jobs (
    name   TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    due_at INTEGER NOT NULL
);

ALTER TABLE ghosts ADD added_at INTEGER NOT NULL DEFAULT 0;
