"""Make links of the issues and pull requests that a message names."""

import re
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.git.remotes import Forge, ForgeKind

_MENTION = pattern(
    r"""(?P<url>https?://[^\s<>"'`()\[\]]+)
      | (?: \b(?P<request>(?:pull|merge)\ request\ [\#!]?|(?:Merged\ )?PR\ ?\#|Merged\ PR\ )
          | \b(?P<github>GH-|GitHub\sissue\s\#?)
          | \b(?:issue|bug|fix|fixe[sd]|close[sd]?|refs?)\#
          | (?<![\w./&\#!=-])(?P<repository>[\w.-]+(?:/[\w.-]+)+)?(?P<sign>[\#!])
          | (?<=\d[/-])\#
        )(?P<number>[1-9][0-9]{0,8})(?!\w|\.\d)""",
    re.I | re.X,
)
_ISSUE_URL = pattern(
    r"(?P<scheme>https?://)(?:[^/]*@)?(?P<host>[\w.:-]+)/(?P<path>[\w./~%-]+?)(?:/-)?/"
    r"(?P<page>issues?|pulls?|merge_requests|pull-requests?|pullrequest|_workitems/edit)/"
    r"(?P<number>\d{1,9})(?!\w)"
)
# Fenced and quoted code, frames of a stack, colours, other counts, and other trackers.
_NOT_MENTIONS = pattern(
    r"""```.*?(?:```|\Z) | `[^`\n]*` | ^[ \t]*\#\d+[ \t]+(?:0x|[\w:.]+\ ?\(|/)
      | (?:colou?r|background|fill|stroke|border|\b[fb]g)[\w-]{0,20}(?:[:=]|\ to|\ from|\ is)?
        \ ?["']?\#(?:\d{3}|\d{6}|\d{8})\b
      | ["']\#(?:\d{3}|\d{6})["'] | (?:px|solid)\ \#\d+ | :\ ?\#(?:\d{3}|\d{6});
      | \b(?:PKCS|UAX|UTS|UTR|step|attempt|try|take|round|case|thread|frame|line|item|phase|band
           |sideband)\ \#\d+
      | \b(?:Debian|SF|SourceForge|Launchpad|Bugzilla)\ (?:(?:as|bug|issue)\ ){0,2}\#\d+""",
    re.I | re.X | re.M | re.S,
)
_LONGEST_URL = 500


class Link(NamedTuple):
    label: str  # Such as "#12", "!12" or "owner/repository#12".
    url: str


class _Pages(NamedTuple):
    issue: str
    request: str


# GitHub and Gitea number both in one series, and send an issue's address on to the pull request.
_PAGES = {
    ForgeKind.GITHUB: _Pages("issues", "pull"),
    ForgeKind.GITLAB: _Pages("-/issues", "-/merge_requests"),
    ForgeKind.BITBUCKET: _Pages("issues", "pull-requests"),
    ForgeKind.BITBUCKET_SERVER: _Pages("pull-requests", "pull-requests"),
    ForgeKind.GITEA: _Pages("issues", "pulls"),
    ForgeKind.AZURE: _Pages("_workitems/edit", "pullrequest"),
}


def links(forge: Forge | None, text: str) -> list[Link]:
    """In their order, each label once. Without a forge, only those written as full addresses."""
    found: dict[str, Link] = {}
    for mention in _MENTION.finditer(_NOT_MENTIONS.sub(" ", text)):
        if mention["url"]:
            link = _written_out(forge, mention["url"])
        else:
            link = _numbered(forge, mention) if forge else None
        if link:
            found.setdefault(link.label, link)
    return list(found.values())


def pull_request_url(forge: Forge, number: int) -> str:
    return f"{forge.url}/{_PAGES[forge.kind].request}/{number}"


def _numbered(forge: Forge, mention: re.Match[str]) -> Link | None:
    number, repository = int(mention["number"]), mention["repository"] or forge.path
    if mention["github"] and forge.kind is not ForgeKind.GITHUB:
        return None
    if mention["sign"] == "!" and forge.kind not in (ForgeKind.GITLAB, ForgeKind.AZURE):
        return None
    if repository.count("/") > 1 and mention["repository"] and forge.kind is not ForgeKind.GITLAB:
        return None
    prefix = "" if repository.lower() == forge.path.lower() else repository
    if mention["request"] or mention["sign"] == "!":
        sign = "!" if forge.kind is ForgeKind.GITLAB else "#"
        url = pull_request_url(forge._replace(path=repository), number)
        return Link(f"{prefix}{sign}{number}", url)
    home = repository.partition("/_git/")[0]  # Azure's work items belong to the project.
    return Link(f"{prefix}#{number}", f"{forge.site}/{home}/{_PAGES[forge.kind].issue}/{number}")


def _written_out(forge: Forge | None, url: str) -> Link | None:
    found = _ISSUE_URL.match(url[:_LONGEST_URL])
    if not found:
        return None
    site, path = found["scheme"] + found["host"], found["path"]
    is_own = forge is not None and f"{site}/{path}".lower() == forge.url.lower()
    sign = "!" if found["page"] == "merge_requests" else "#"
    label = f"{'' if is_own else path}{sign}{found['number']}"
    return Link(label, found["scheme"] + url[found.start("host") : found.end()])
