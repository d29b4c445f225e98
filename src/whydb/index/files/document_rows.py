"""The rows that the index holds of a document."""

from whydb import limits, refs, terms
from whydb.caps import cap
from whydb.config.sources import RULE_IMPORTANCE, SPEC_IMPORTANCE, USUAL_IMPORTANCE, multiplier
from whydb.index.files.records import (
    DocumentRow,
    FileRows,
    Job,
    PassageRow,
    RefRow,
    SectionRow,
    SuccessionRow,
    Task,
    TriggerRow,
)
from whydb.kinds import PassageKind, Tier
from whydb.sources.documents.decisions import decision
from whydb.sources.documents.parse import Document, parse_document
from whydb.sources.files.text import Flaw
from whydb.storage.fulltext import Corpus

_SOURCES_WITH_MENTIONS = ("decision", "spec", "memory")


def add_document(rows: FileRows, job: Job, text: str) -> None:
    document = parse_document(job.inner_path, text)
    rows.flaws += document.flaws
    status = _add_decision(rows, job, document) if job.plan.source == "decision" else None
    rows.document = _document_row(job, document, status)
    rows.sections = [SectionRow(s.name, s.title, s.line, s.end_line) for s in document.sections]
    for phrase in document.meta.triggers:
        if key := terms.phrase_key(phrase):
            rows.triggers.append(TriggerRow(key, phrase))
    if not refs.is_outside(job.path):
        rows.refs += [RefRow(ref, explicit=True) for ref in document.meta.pins]
    _add_passages(rows, job, document)
    if rows.document.document_type == "tasks" and "/archive/" not in job.inner_path:
        boxes = [_checkbox(document, line, task) for line, task in document.boxes]
        rows.add_tasks(boxes, title=document.title)


def _document_row(job: Job, document: Document, status: str | None) -> DocumentRow:
    plan, meta = job.plan, document.meta
    document_type = (meta.document_type or plan.document_type) if plan.source == "spec" else None
    tier, importance = Tier(meta.tier or Tier.NORMAL), plan.importance
    if document_type != plan.document_type:
        importance = SPEC_IMPORTANCE.get(document_type or "", USUAL_IMPORTANCE)
    if tier is Tier.CONSTITUTIONAL and refs.is_outside(job.path):
        tier = Tier.NORMAL  # Another project's rules are not this one's.
    elif tier is Tier.CONSTITUTIONAL:
        importance = RULE_IMPORTANCE
    if plan.source == "constitutional" and tier is not Tier.DEPRECATED:
        tier = Tier.CONSTITUTIONAL
    return DocumentRow(
        source=plan.source,
        spec_folder=plan.spec_folder,
        document_type=document_type,
        spec_level=meta.level,
        title=document.title,
        description=document.description,
        tier=tier,
        weight=multiplier(importance if meta.importance is None else meta.importance),
        status=status,
    )


def _add_decision(rows: FileRows, job: Job, document: Document) -> str | None:
    """Add a decision record's links, and return its status."""
    found = decision(job.inner_path, document.lines, document.sections, document.meta)
    collection_prefix = job.path.removesuffix(job.inner_path)
    for others, are_newer in ((found.successors, True), (found.predecessors, False)):
        for other in others:
            number_or_path = other if other.isdecimal() else collection_prefix + other
            rows.successions.append(SuccessionRow(number_or_path, are_newer))
    if not collection_prefix:
        rows.refs += [RefRow(link, explicit=False) for link in found.links]
    return found.status


def _add_passages(rows: FileRows, job: Job, document: Document) -> None:
    def report_cut(kept: int, _: int) -> None:
        rows.flaws.append(Flaw(document.passages[kept].line, "It is not searched from here on."))

    stem = job.inner_path.rpartition("/")[2].rpartition(".")[0]
    title = document.title if stem.lower() in document.title.lower() else f"{document.title} {stem}"
    passages = cap(document.passages, limits.PARTS_PER_FILE // 2, report_cut)
    for position, passage in enumerate(passages):
        section = passage.section
        heading = section.title if section and section.title != document.title else ""
        row = PassageRow(
            id=position,
            kind=PassageKind.PROSE,
            section=section.name if section else None,
            title=heading,
            line=passage.line,
            end_line=passage.end_line,
        )
        rows.passages.append(row)
        if position == 0:
            triggers = " ".join(document.meta.triggers)
            fields = [title, heading, triggers, f"{document.meta.description}\n{passage.text}"]
        else:
            fields = ["", heading, "", f"{document.title}\n{passage.text}"]
        rows.add_text(Corpus.KNOWLEDGE, position, fields)
        if job.plan.source in _SOURCES_WITH_MENTIONS:
            rows.add_mentions(position, passage.text)


def _checkbox(document: Document, line: int, text: str) -> Task:
    around = [s.name for s in document.sections if s.line <= line <= s.end_line]
    return Task(PassageKind.CHECKBOX, line, text, section=around[-1] if around else None)
