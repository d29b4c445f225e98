-- The commits that HEAD reaches.

CREATE TABLE commits (
    id INTEGER PRIMARY KEY,  -- Never reused while an older commit is left: a parent's is lower.
    sha TEXT NOT NULL UNIQUE,
    depth INTEGER NOT NULL,  -- One more than the deepest parent's: an order that clocks cannot upset.
    time INTEGER NOT NULL,
    author TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    size INTEGER NOT NULL,  -- Files changed; 0 for a merge, and at a shallow clone's boundary.
    searchable INTEGER NOT NULL
);

CREATE TABLE ancestry (
    commit_id INTEGER PRIMARY KEY REFERENCES commits ON DELETE CASCADE,
    parents TEXT NOT NULL,  -- Their ids in order, with spaces between.
    is_catching_up INTEGER NOT NULL,  -- Whether it merges the trunk into another branch.
    merged_by INTEGER  -- The innermost merge that brought it in; NULL on the trunk.
);

CREATE TABLE paths (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);

CREATE TABLE changes (
    commit_id INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
    path_id INTEGER NOT NULL,  -- The path in that commit.
    now_id INTEGER NOT NULL,  -- The path at HEAD, renames followed.
    status TEXT NOT NULL,  -- A, M, D or R.
    old_id INTEGER,  -- For R, the path before.
    is_read INTEGER NOT NULL DEFAULT 0,  -- Whether its diff has been read, for the tables below.
    PRIMARY KEY (commit_id, path_id)
) WITHOUT ROWID;
CREATE INDEX changes_by_now ON changes (now_id);
CREATE INDEX renames ON changes (old_id) WHERE old_id IS NOT NULL;

CREATE VIEW file_changes AS
SELECT commit_id, sha, depth, time, size, status, is_read,
       at_commit.path, before.path AS old_path, at_head.path AS path_now
FROM changes JOIN commits ON commits.id = commit_id
JOIN paths at_commit ON at_commit.id = path_id JOIN paths at_head ON at_head.id = now_id
LEFT JOIN paths before ON before.id = old_id;

-- Symbol-level history. Names are dotted, as they were in that commit.
CREATE TABLE symbol_changes (
    commit_id INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
    path_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    lines INTEGER NOT NULL,
    PRIMARY KEY (commit_id, path_id, name)
) WITHOUT ROWID;

CREATE TABLE former_names (
    commit_id INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
    path_id INTEGER NOT NULL,  -- Of the new name.
    old TEXT NOT NULL,  -- Its last part only.
    new TEXT NOT NULL,
    folded TEXT NOT NULL,  -- terms.whole(old)
    PRIMARY KEY (commit_id, path_id, old, new)
) WITHOUT ROWID;
CREATE INDEX former_names_by_old ON former_names (folded);

CREATE VIRTUAL TABLE commit_text USING fts5 (
    subject, body, content = '', tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE commit_vocabulary USING fts5vocab (commit_text, row);
