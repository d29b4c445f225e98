-- Notes, from their files and from commit messages.

CREATE TABLE notes (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    tier TEXT NOT NULL,
    private INTEGER NOT NULL,
    path TEXT,  -- Of its file; none for a note that only a commit holds.
    author TEXT,
    created TEXT,
    status TEXT NOT NULL,  -- As written, unless it has a successor.
    written_status TEXT NOT NULL,
    state TEXT NOT NULL,
    successor TEXT,  -- The id of the note that supersedes it.
    sha TEXT,  -- Of the commit, for a note that only a commit holds.
    settled INTEGER NOT NULL,  -- 0 until such a note's pins are worked out; its state is unknown.
    failed TEXT NOT NULL DEFAULT '[]',  -- The checks that fail, as JSON.
    remark TEXT NOT NULL DEFAULT '',  -- Says so, if only part of its commit's change is pinned.
    text_digest TEXT NOT NULL,  -- The two parts of its revision; see sources.notes.revisions.
    code_digest TEXT NOT NULL DEFAULT '',
    record TEXT NOT NULL  -- sources.notes.records.pack of all but its body.
);
CREATE INDEX superseded_notes ON notes (id) WHERE successor IS NOT NULL;
CREATE INDEX unsettled_notes ON notes (id) WHERE NOT settled;
CREATE INDEX active_notes ON notes (kind) WHERE status = 'active';

-- Where each note is written. A file wins over a commit, and a team file over a private one.
CREATE TABLE note_files (
    file TEXT PRIMARY KEY,  -- Absolute.
    id TEXT,  -- None if it does not parse.
    private INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX note_files_by_id ON note_files (id);

CREATE TABLE note_commits (id TEXT NOT NULL, sha TEXT NOT NULL, PRIMARY KEY (id, sha)) WITHOUT ROWID;
CREATE INDEX note_commits_by_sha ON note_commits (sha);

CREATE TABLE anchors (
    phrase TEXT NOT NULL,  -- terms.phrase_key(anchor)
    note_key INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    anchor TEXT NOT NULL,
    PRIMARY KEY (phrase, note_key)
) WITHOUT ROWID;
CREATE INDEX anchors_by_note ON anchors (note_key);

CREATE TABLE pins (
    note_key INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    ref TEXT NOT NULL,
    state TEXT NOT NULL,
    -- Where that code is today; `symbol` is null for a file, a section or a range of lines.
    now TEXT,
    path TEXT,
    symbol TEXT,
    line INTEGER,
    end_line INTEGER,
    reason TEXT,  -- Why it is unknown.
    basis TEXT  -- For a pin without a fingerprint, the one worked out from its commit, as JSON.
);
CREATE INDEX pins_by_note ON pins (note_key);
CREATE INDEX pins_by_path ON pins (path);

-- The same for the refs of documents.
CREATE TABLE document_pins (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    ref TEXT NOT NULL,
    state TEXT NOT NULL,
    now TEXT,
    path TEXT,
    symbol TEXT,
    line INTEGER,
    end_line INTEGER,
    reason TEXT,
    basis TEXT
);
CREATE INDEX document_pins_by_file ON document_pins (file_id);
CREATE INDEX document_pins_by_path ON document_pins (path);

-- What was looked up for a note or a document, and the answer; see whydb.lookups.
CREATE TABLE lookups (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    answer TEXT NOT NULL,
    purpose TEXT NOT NULL,  -- What has to be done again if the answer changes.
    note_key INTEGER REFERENCES notes ON DELETE CASCADE,
    file_id INTEGER REFERENCES files ON DELETE CASCADE
);
CREATE INDEX lookups_by_kind ON lookups (kind, subject, answer);
CREATE INDEX lookups_by_note ON lookups (note_key) WHERE note_key IS NOT NULL;
CREATE INDEX lookups_by_file ON lookups (file_id) WHERE file_id IS NOT NULL;

CREATE TABLE edges (
    note_key INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    type TEXT NOT NULL,
    target TEXT NOT NULL,  -- A ref in full: note:ID, commit:SHA, path, path::Symbol or path#section.
    path TEXT  -- The target's file, if it has one.
);
CREATE INDEX edges_by_note ON edges (note_key);
CREATE INDEX edges_by_target ON edges (target);
CREATE INDEX edges_by_path ON edges (path);
CREATE INDEX supersessions ON edges (target) WHERE type = 'supersedes';
