-- Documents, and the tasks found in documents and comments.

CREATE TABLE documents (
    file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    source TEXT NOT NULL,
    spec_folder TEXT,
    document_type TEXT,
    spec_level,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    tier TEXT NOT NULL,
    weight REAL NOT NULL,  -- The multiplier: 0.5 + importance_weight.
    status TEXT,  -- An ADR's own word: accepted, superseded and so on.
    successor TEXT,  -- The path of the ADR that supersedes this one, whichever of them says so.
    state TEXT,  -- The worst state of its pins.
    retired INTEGER GENERATED ALWAYS AS (
        tier = 'deprecated' OR successor NOT NULL
        OR coalesce(status, '') IN ('superseded', 'deprecated')
    ) VIRTUAL
);
CREATE INDEX retired_documents ON documents (file_id) WHERE retired;
CREATE INDEX rules ON documents (file_id) WHERE tier = 'constitutional';

CREATE TABLE successions (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    other TEXT NOT NULL,  -- A path, or a record's number.
    other_is_newer INTEGER NOT NULL
);
CREATE INDEX successions_by_file ON successions (file_id);

-- What is written for coding agents, and the files that it governs.
CREATE TABLE instruction_files (
    file_id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    is_rule INTEGER NOT NULL,  -- Else its client loads it only on request.
    folder TEXT NOT NULL,  -- Empty for the root, and else with a slash at its end.
    globs TEXT NOT NULL,  -- One a line. With none, it governs all of its folder.
    imports TEXT NOT NULL,  -- One path a line.
    opening TEXT NOT NULL,  -- Its text; if long, its description and `…`. Empty for a stub.
    digest TEXT NOT NULL  -- Of its own text, to tell copies.
);

CREATE TABLE sections (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    PRIMARY KEY (file_id, name)
) WITHOUT ROWID;

-- What the knowledge and task tracks search: a document's passages, open boxes and TODO comments.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY,  -- See storage.ids.
    file_id INTEGER GENERATED ALWAYS AS (id >> $POSITION_BITS) VIRTUAL,
    kind TEXT NOT NULL,  -- passage, task or todo.
    section TEXT,
    title TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL
);
CREATE INDEX open_tasks ON passages (id) WHERE kind != 'passage';

CREATE VIEW located_passages AS
SELECT p.id, f.id AS file_id, f.path, f.role, f.importance,
       p.kind, p.section, p.title, p.line, p.end_line
FROM passages p CROSS JOIN files f ON f.id = p.file_id;

-- The paths and code names that a task, an ADR or a spec spells out.
CREATE TABLE mentions (
    name TEXT NOT NULL,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    PRIMARY KEY (name, passage_id)
) WITHOUT ROWID;
CREATE INDEX mentions_by_passage ON mentions (passage_id);

-- A document's claims on code: refs from its `pins`, and the paths that an ADR links to.
CREATE TABLE document_refs (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    ref TEXT NOT NULL,
    explicit INTEGER NOT NULL,
    PRIMARY KEY (file_id, ref)
) WITHOUT ROWID;

CREATE TABLE triggers (
    key TEXT NOT NULL,  -- The phrase's words, folded.
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    phrase TEXT NOT NULL,
    PRIMARY KEY (key, file_id)
) WITHOUT ROWID;
CREATE INDEX triggers_by_file ON triggers (file_id);

-- Passages and notes share these; storage.ids tells their rows apart.
CREATE VIRTUAL TABLE knowledge_text USING fts5 (
    title, heading, anchors, body, content = '', tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE knowledge_vocabulary USING fts5vocab (knowledge_text, row);

CREATE VIRTUAL TABLE task_text USING fts5 (
    title, heading, anchors, body, content = '', tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE task_vocabulary USING fts5vocab (task_text, row);
