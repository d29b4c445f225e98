"""Work out a repository's web address from its remotes, without git or the network."""

from enum import Enum
from pathlib import Path
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.checkout import Checkout

_PREFERRED = ("upstream", "origin")
_SECTION = pattern(r'\s*\[\s*([\w-]+)(?:\s+"(.*?)"|\.([^\]]*))?\s*\](.*)')
_URL_SETTING = pattern(r'(?i)\s*url\s*=\s*(?:"([^"]*)"|([^\s#;]*))')
_URL = pattern(
    r"(?P<scheme>https?|ssh|git|git\+ssh|ssh\+git)://(?:[^/]*@)?"
    r"(?P<host>[\w.-]+)(?P<port>:\d+)?/(?P<path>[^?#]*)(?:[?#].*)?"
)
_SCP_LIKE = pattern(r"(?:[^/]*@)?(?P<host>[\w.-]{2,}):(?!//)(?P<path>.*)")
_CREDENTIALS = pattern(r"(?<=://)[^/]*@|(?<=\w)\?.*")
_PATH = pattern(r"[\w.~%-]+(?:/[\w.~%-]+)+")
# An SSH alias such as `github.com-work`, or a host that is only for SSH.
_PUBLIC_HOST = pattern(
    r"(?:ssh\.|altssh\.|www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:[-_]\w+)*"
)


class ForgeKind(Enum):
    GITHUB = "github"
    GITLAB = "gitlab"
    BITBUCKET = "bitbucket"
    BITBUCKET_SERVER = "bitbucket server"
    GITEA = "gitea"
    AZURE = "azure"


_KINDS_BY_HOST = (
    (pattern(r"github|(?:^|\.)ghe\."), ForgeKind.GITHUB),
    (pattern(r"gitlab|^salsa\.debian\.org$|^invent\.kde\.org$"), ForgeKind.GITLAB),
    (pattern(r"^bitbucket\.org$"), ForgeKind.BITBUCKET),
    (pattern(r"bitbucket"), ForgeKind.BITBUCKET_SERVER),
    (pattern(r"gitea|forgejo|codeberg"), ForgeKind.GITEA),
    (pattern(r"(?:^|\.)dev\.azure\.com$|\.visualstudio\.com$"), ForgeKind.AZURE),
)


class Forge(NamedTuple):
    """A repository's home on the web. It holds no credentials."""

    kind: ForgeKind
    site: str  # Such as `https://github.com`.
    path: str  # Such as `owner/repository`.

    @property
    def url(self) -> str:
        return f"{self.site}/{self.path}"


def web_address(checkout: Checkout) -> Forge | None:
    """That of `upstream`, or else `origin`, or else the only remote."""
    return next(filter(None, map(forge_at, _main_addresses(checkout))), None)


def main_address(checkout: Checkout) -> str | None:
    """Chosen likewise, and without credentials. It may be a local path."""
    return next(map(without_credentials, _main_addresses(checkout)), None)


def without_credentials(address: str) -> str:
    return _CREDENTIALS.sub("", address)


def identity(address: str | None) -> str | None:
    """`host/owner/name`, however the address is spelt; None for a local path."""
    found = address and (_URL.fullmatch(address) or _SCP_LIKE.fullmatch(address))
    if not found:
        return None
    public = _PUBLIC_HOST.fullmatch(host := found["host"].lower())
    path = found["path"].strip("/").removesuffix(".git").lower()
    return f"{public[1] if public else host}/{path}"


def are_same(one: str | None, other: str | None) -> bool:
    """Each is an address or an identity."""
    return bool(one and other) and (identity(one) or one) == (identity(other) or other)


def _main_addresses(checkout: Checkout) -> list[str]:
    remotes = _remotes(checkout.common_dir / "config") if checkout.common_dir else {}
    names = list(remotes) if len(remotes) == 1 else [n for n in _PREFERRED if n in remotes]
    return [remotes[name] for name in names if remotes[name]]


def forge_at(address: str) -> Forge | None:
    """None for a local path, and for a host whose name does not tell what it runs."""
    found = _URL.fullmatch(address) or _SCP_LIKE.fullmatch(address)
    if not found:
        return None
    parts = found.groupdict("")
    host, path = parts["host"].lower(), parts["path"].strip("/").removesuffix(".git")
    if public := _PUBLIC_HOST.fullmatch(host):
        host = public[1]
    kind = next((kind for name, kind in _KINDS_BY_HOST if name.search(host)), None)
    if kind is None or "." not in host or not _PATH.fullmatch(path):
        return None
    is_web = parts.get("scheme") in ("http", "https")  # The port of SSH is not that of the site.
    site = f"{parts['scheme']}://{host}{parts['port']}" if is_web else f"https://{host}"
    match kind, path.split("/"):
        case ForgeKind.AZURE, ["v3", organization, project, repository]:
            return Forge(
                kind, "https://dev.azure.com", f"{organization}/{project}/_git/{repository}"
            )
        case ForgeKind.BITBUCKET_SERVER, [*_, project, repository]:
            return Forge(kind, site, f"projects/{project}/repos/{repository}")
    return Forge(kind, site, path)


def _remotes(config: Path) -> dict[str, str]:
    """Each remote's first address, as the repository's own file has it. No include is followed."""
    try:
        text = config.read_text("utf-8-sig", "replace") if config.is_file() else ""
    except OSError:
        return {}
    remotes: dict[str, str] = {}
    remote = None
    for line in text.splitlines():
        if section := _SECTION.match(line):
            remote = (section[2] or section[3]) if section[1].lower() == "remote" else None
            line = section[4]
        if remote and (setting := _URL_SETTING.match(line)):
            remotes.setdefault(remote, setting[1] or setting[2] or "")
    return remotes
