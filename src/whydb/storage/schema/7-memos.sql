-- What a question worked out from git, so that asking again is a lookup.

CREATE TABLE memos (
    key TEXT PRIMARY KEY,  -- It spells out all that the value depends on.
    head TEXT,  -- The HEAD that it holds for; NULL if it holds for any.
    value TEXT NOT NULL
);
