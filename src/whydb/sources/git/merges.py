"""Read what git and the forges write when they merge a branch."""

from typing import NamedTuple

from whydb.patterns import pattern

_NUMBER = r"(?P<number>\d{1,9})"
_SUBJECTS = [
    pattern(source)
    for source in (
        # Bitbucket Server, and then GitHub.
        rf"Merge pull request #{_NUMBER} in \S+ from (?P<branch>\S+)",
        rf"Merge pull request #{_NUMBER}\b(?: from (?:(?P<owner>[^/\s]+)/)?(?P<branch>\S+))?",
        # Gitea.
        rf"Merge pull request '(?P<title>.*)' \(#{_NUMBER}\) from (?P<branch>\S+)",
        # Bitbucket, and Azure.
        rf"Merged in (?P<branch>\S+) \(pull request #{_NUMBER}\)",
        rf"(?:Merged PR |Pull request #){_NUMBER}: (?P<title>.*)",
        # Homu and bors.
        rf"(?:Auto|Rollup) merge of #{_NUMBER}\b(?: - (?P<owner>[^:\s]+):(?P<branch>[^,\s]+))?",
        rf"Merge (?:PR )?#{_NUMBER}(?:$|: (?P<title>.*))",
    )
]
_SQUASH = pattern(rf"(?P<title>.*\S) ?\((?:#|GH-){_NUMBER}\)\.?$")
_GITLAB = pattern(rf"(?m)^See merge request (?:[\w./-]*!|http\S+/merge_requests/){_NUMBER}[ \t]*$")
_TRAILER = pattern(
    r"(?mi)^(?:PR-URL|Pull-Request|Reviewed-on|Part-of): *<?http\S+"
    rf"/(?:pulls?|(?P<gitlab>merge_requests))/{_NUMBER}\b"
)
_BORS_TITLE = pattern(r"\d+: (.*) r=\S* a=\S+$")
_MERGED_BRANCH = pattern(
    r"(?i)merg(?:e|ed|ing) (?:(?:remote|remote-tracking|branch|tag|with|in|from|latest) )*"
    r"""['"]?(?:refs/\w+/)?(?:origin/|upstream/)?([^\s'"]+)"""
)
_TRUNK = pattern(r"(?:[^/]+/)?(?:main|master|trunk|default)")
_LONG_LIVED = pattern(
    r"(?i)dev|devel|develop|development|next|staging|production"
    r"|(?:stable|release|maint|maintenance)(?:[-/_]?v?\d[\d.x]*)?"
    r"|v?\d+(?:\.(?:\d+|x))+(?:[-_](?:stable|maintenance|fixes|branch))?|\d+-\d+-stable"
)
_LONGEST_SUBJECT = 500


class Request(NamedTuple):
    """A pull request, as one message tells of it."""

    number: int
    label: str  # "#12", or GitLab's "!12".
    title: str
    body: str = ""
    branch: str = ""  # The one that was merged, if the message names it.
    owner: str = ""  # Of that branch's repository.


def merged_request(subject: str, body: str) -> Request | None:
    """The request that a forge or its robot says it has merged."""
    subject = subject[:_LONGEST_SUBJECT]
    for form in _SUBJECTS:
        if found := form.match(subject):
            parts = found.groupdict("")
            title, rest = (parts["title"], body) if parts.get("title") else _titled(body)
            return Request(
                number=int(parts["number"]),
                label=f"#{parts['number']}",
                title=title,
                body=rest,
                branch=parts.get("branch", ""),
                owner=parts.get("owner", ""),
            )
    if found := _GITLAB.search(body):
        branch = merged_branch(subject)
        rest = (body[: found.start()] + body[found.end() :]).strip()
        title, rest = _titled(rest) if branch else (subject, rest)
        return Request(int(found["number"]), f"!{found['number']}", title, rest, branch)
    return None


def request_in_trailer(subject: str, body: str) -> Request | None:
    """The last is taken, since a backport adds its own after the original's."""
    trailers = list(_TRAILER.finditer(body))
    if not trailers:
        return None
    number, sign = trailers[-1]["number"], "!" if trailers[-1]["gitlab"] else "#"
    return Request(int(number), f"{sign}{number}", subject)


def request_in_subject(subject: str) -> Request | None:
    """From "Fix the rounding (#12)". People also name issues in this way."""
    found = _SQUASH.match(subject) if len(subject) <= _LONGEST_SUBJECT else None
    return Request(int(found["number"]), f"#{found['number']}", found["title"]) if found else None


def merged_branch(subject: str) -> str:
    """The `x` of "Merge branch 'x'"; empty for a subject of another form."""
    found = _MERGED_BRANCH.match(subject[:_LONGEST_SUBJECT])
    return found[1].rstrip(".,") if found else ""


def is_catching_up(subject: str, body: str) -> bool:
    """Whether a merge takes the trunk into another branch, or into a copy that fell behind."""
    return bool(_TRUNK.fullmatch(merged_branch(subject))) and not merged_request(subject, body)


def is_long_lived(branch: str) -> bool:
    """Whether it is named like a branch that gathers many changes, other than the trunk."""
    return bool(_LONG_LIVED.fullmatch(branch))


def _titled(body: str) -> tuple[str, str]:
    title, _, rest = body.partition("\n")
    by_bors = _BORS_TITLE.match(title[:_LONGEST_SUBJECT])
    return by_bors[1] if by_bors else title.strip(), rest.strip("\n")
