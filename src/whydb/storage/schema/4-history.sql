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
    is_read INTEGER NOT NULL DEFAULT 0,  -- Whether its diff has been read, for `lost_words`.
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

-- The words that a commit removed from the code more often than it added them. `--deep` fills this.
CREATE TABLE lost_words (
    commit_id INTEGER PRIMARY KEY REFERENCES commits ON DELETE CASCADE,
    words TEXT NOT NULL  -- Each as terms.whole gives it, with a space on either side.
);

-- The lost words that were asked about, and for which the commit's versions have been parsed.
CREATE TABLE searched_words (
    commit_id INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
    word TEXT NOT NULL,
    PRIMARY KEY (commit_id, word)
) WITHOUT ROWID;

-- The renames that those searches found.
CREATE TABLE former_names (
    commit_id INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
    word TEXT NOT NULL,
    path_id INTEGER NOT NULL,  -- Of the new name.
    old TEXT NOT NULL,  -- Its last part only.
    new TEXT NOT NULL,  -- Dotted, as it was in that commit.
    PRIMARY KEY (commit_id, word, path_id, old, new)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE commit_text USING fts5 (
    subject, body, content = '', tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE commit_vocabulary USING fts5vocab (commit_text, row);
