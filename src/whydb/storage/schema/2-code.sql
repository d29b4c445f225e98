-- Code, cut into spans: one for each definition, and chunks for the lines that lie outside them.

CREATE TABLE spans (
    id INTEGER PRIMARY KEY,  -- See storage.ids. Its position is that in Code.symbols; chunks follow.
    file_id INTEGER GENERATED ALWAYS AS (id >> $POSITION_BITS) VIRTUAL,
    name TEXT NOT NULL,  -- Dotted, inside its file; empty for a chunk.
    short TEXT NOT NULL COLLATE NOCASE,  -- The last part of the name.
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    signature TEXT NOT NULL,
    summary TEXT NOT NULL  -- The start of the docstring.
);
CREATE INDEX spans_by_short ON spans (short);

-- A file's spans are found by the range of their ids, so they need no index by file.
CREATE VIEW located_spans AS
SELECT s.id, f.id AS file_id, f.path, f.kind AS file_kind, f.language, f.role, f.importance,
       s.name, s.short, s.kind, s.line, s.end_line, s.signature, s.summary
FROM spans s CROSS JOIN files f ON f.id = s.file_id;

CREATE VIRTUAL TABLE span_text USING fts5 (
    name, scope, signature, doc, body, content = '', tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE span_vocabulary USING fts5vocab (span_text, row);

CREATE VIRTUAL TABLE file_text USING fts5 (
    path, names, doc, body, content = '', tokenize = "ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE file_vocabulary USING fts5vocab (file_text, row);
