"""The rows that the index holds of a document."""

from whydb import limits, refs, terms
from whydb.caps import cap
from whydb.config.sources import (
    BUILT_IN,
    INSTRUCTIONS,
    RULE_IMPORTANCE,
    SPEC_IMPORTANCE,
    USUAL_IMPORTANCE,
    multiplier,
)
from whydb.index.files.instruction_rows import add_instructions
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
from whydb.patterns import pattern
from whydb.sources.documents.decisions.links import as_markdown, linked_paths
from whydb.sources.documents.decisions.records import is_record
from whydb.sources.documents.decisions.status import Status, status
from whydb.sources.documents.instructions import without_setup_block
from whydb.sources.documents.parse import Document, parse_document
from whydb.sources.files.text import Flaw
from whydb.storage.fulltext import Corpus

_SOURCES_WITH_MENTIONS = ("decision", "spec", "memory")
# With any prefix that sorts it last or first. `012-archive` is a spec about archiving.
_ARCHIVE = pattern(r"(?i)(?:^|/)(?:(?:z+|x+|0+|9{2,})?[-_.]*archive[ds]?|_?(?:done|completed))/")


def add_document(rows: FileRows, job: Job, text: str) -> None:
    status_word = None
    if job.plan.source == INSTRUCTIONS:
        document = parse_document(job.inner_path, without_setup_block(text), tolerant=True)
        add_instructions(rows, job.inner_path, document)
    else:
        document = parse_document(job.inner_path, text, tolerant=job.plan.source == "decision")
    rows.flaws += _flaws(job, document)
    if job.plan.source == "decision":
        found = status(job.inner_path, document)
        if is_record(job.inner_path, document, has_status=found.word is not None):
            _add_decision(rows, job, document, found)
            status_word = found.word
        else:
            job = _as_plain_document(job)
    rows.document = _document_row(job, document, status_word)
    rows.sections = [SectionRow(s.name, s.title, s.line, s.end_line) for s in document.sections]
    for phrase in document.meta.triggers:
        if key := terms.phrase_key(phrase):
            rows.triggers.append(TriggerRow(key, phrase))
    if not refs.is_outside(job.path):
        rows.refs += [RefRow(ref, explicit=True) for ref in document.meta.pins]
    _add_passages(rows, job, document)
    if rows.document.document_type == "tasks" and not _is_archived(job.inner_path, document):
        boxes = [_checkbox(document, line, task) for line, task in document.boxes]
        rows.add_tasks(boxes, title=document.title)


def _flaws(job: Job, document: Document) -> list[Flaw]:
    """The frontmatter that clients write for their rules is often not YAML, and works for them."""
    header = document.header
    excused = header.flaws if job.plan.source == INSTRUCTIONS and header.fields else ()
    return [flaw for flaw in document.flaws if flaw not in excused]


def _as_plain_document(job: Job) -> Job:
    """It keeps a weight that the settings gave it."""
    importance = job.plan.importance
    if importance == BUILT_IN["decision"].importance:
        importance = BUILT_IN["doc"].importance
    return job._replace(plan=job.plan._replace(source="doc", importance=importance))


def _is_archived(path: str, document: Document) -> bool:
    return bool(_ARCHIVE.search(path)) or document.meta.status.lower() == "archived"


def _document_row(job: Job, document: Document, status_word: str | None) -> DocumentRow:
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
        status=status_word,
    )


def _add_decision(rows: FileRows, job: Job, document: Document, found: Status) -> None:
    collection_prefix = job.path.removesuffix(job.inner_path)
    for others, are_newer in ((found.successors, True), (found.predecessors, False)):
        for other in others:
            number_or_path = other if other.isdecimal() else collection_prefix + other
            rows.successions.append(SuccessionRow(number_or_path, are_newer))
    if not collection_prefix:
        links = linked_paths(job.inner_path, as_markdown("\n".join(document.lines)))
        rows.refs += [RefRow(link, explicit=False) for link in links]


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
            meta = document.meta
            fields = [
                " ".join([title, *meta.aliases]),
                " ".join([heading, *meta.tags]),
                " ".join(meta.triggers),
                f"{meta.description}\n{passage.text}",
            ]
        else:
            fields = ["", heading, "", f"{document.title}\n{passage.text}"]
        rows.add_text(Corpus.KNOWLEDGE, position, fields)
        if job.plan.source in _SOURCES_WITH_MENTIONS:
            rows.add_mentions(position, passage.text)


def _checkbox(document: Document, line: int, text: str) -> Task:
    around = [s.name for s in document.sections if s.line <= line <= s.end_line]
    return Task(PassageKind.CHECKBOX, line, text, section=around[-1] if around else None)
