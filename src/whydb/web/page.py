"""The page's document and files, and its content security policy."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

STATIC = "/static/"

_FOLDER = Path(__file__).parent / "static"
_MEDIA_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


def document(request: Request) -> Response:
    return _html(request, "page.html", status=200)


def expired(request: Request) -> Response:
    """What a browser gets for a link from an earlier start of the server."""
    return _html(request, "expired.html", status=401)


def static_file(request: Request) -> Response:
    file = _static_files().get(request.path_params["path"])
    if file is None:
        raise HTTPException(404)
    return Response(file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix])


@cache
def _static_files() -> dict[str, Path]:
    files = (file for file in _FOLDER.rglob("*") if file.suffix in _MEDIA_TYPES)
    return {file.relative_to(_FOLDER).as_posix(): file for file in files}


def _html(request: Request, name: str, *, status: int) -> Response:
    """The guard has checked the Host. The import map is the one script that is written inline."""
    html = (_FOLDER / name).read_text("utf-8")
    import_map = html.partition('<script type="importmap">')[2].partition("</script>")[0]
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    own_files = f"http://{request.headers['host']}{STATIC}"
    policy = (
        f"default-src 'none'; script-src {own_files} 'sha256-{digest}'; style-src {own_files}; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
    return HTMLResponse(html, status, headers={"Content-Security-Policy": policy})
