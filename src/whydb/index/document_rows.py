"""The rows that the index holds of a document."""

from whydb import limits, terms
from whydb.config.sources import RULE_IMPORTANCE, SPEC_IMPORTANCE, multiplier
from whydb.index.rows import Job, Rows
from whydb.refs import SCHEME
from whydb.sources.documents.decisions import decision
from whydb.sources.documents.mentions import mentions
from whydb.sources.documents.parse import Document, parse_document
from whydb.sources.files.text import Flaw


def add_document(rows: Rows, job: Job, text: str) -> None:
    document, plan = parse_document(job.inner, text), job.plan
    meta, outside = document.meta, job.path.startswith(SCHEME)
    rows.flaws += document.flaws
    status = _add_decision(rows, job, document) if plan.source == "decision" else None
    document_type = (meta.document_type or plan.document_type) if plan.source == "spec" else None
    tier, importance = meta.tier or "normal", plan.importance
    if document_type != plan.document_type:
        importance = SPEC_IMPORTANCE.get(document_type or "", 0.5)
    if tier == "constitutional":
        tier, importance = ("normal", importance) if outside else (tier, RULE_IMPORTANCE)
    if plan.source == "constitutional" and tier != "deprecated":
        tier = "constitutional"
    weight = multiplier(importance if meta.importance is None else meta.importance)
    about = (plan.source, plan.spec_folder, document_type, meta.level)
    rows.add("documents", *about, document.title, document.description, tier, weight, status)
    for section in document.sections:
        rows.add("sections", *section)
    for phrase in meta.triggers:
        if key := terms.phrase_key(phrase):
            rows.add("triggers", key, phrase)
    for ref in () if outside else meta.pins:
        rows.add("document_refs", ref, True)
    _add_passages(rows, job, document)
    if document_type == "tasks" and "/archive/" not in job.inner:
        for line, task in document.boxes:
            around = [s.name for s in document.sections if s.line <= line <= s.end_line]
            rows.add_task("task", line, task, around[-1] if around else None, document.title)


def _add_decision(rows: Rows, job: Job, document: Document) -> str | None:
    found = decision(job.inner, document.lines, document.sections, document.meta)
    prefix = job.path.removesuffix(job.inner)
    for others, newer in ((found.successors, True), (found.predecessors, False)):
        for other in others:
            rows.add("successions", other if other.isdecimal() else prefix + other, newer)
    for link in () if prefix else found.links:
        rows.add("document_refs", link, False)
    return found.status


def _add_passages(rows: Rows, job: Job, document: Document) -> None:
    most = limits.PARTS_PER_FILE // 2
    if len(document.passages) > most:
        rows.flaws.append(Flaw(document.passages[most].line, "It is not searched from here on."))
    meta, stem = document.meta, job.inner.rpartition("/")[2].rpartition(".")[0]
    title = document.title if stem.lower() in document.title.lower() else f"{document.title} {stem}"
    for position, (section, line, end_line, text) in enumerate(document.passages[:most]):
        heading = section.title if section and section.title != document.title else ""
        rows.add("passages", position, "passage", section and section.name, heading, line, end_line)
        if position == 0:
            columns = (title, heading, " ".join(meta.triggers), f"{meta.description}\n{text}")
        else:
            columns = ("", heading, "", f"{document.title}\n{text}")
        rows.add_terms("knowledge_text", position, *columns)
        if job.plan.source in ("decision", "spec", "memory"):
            for name in mentions(text):
                rows.add("mentions", position, name)
