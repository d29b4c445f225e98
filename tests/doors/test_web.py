"""`whydb serve` as a subprocess: its API and guards, and MCP over HTTP."""

import http.client
import json
from urllib.parse import urlsplit

import jsonschema
import pytest
from mcp import Client
from serving import ask, serving

PAY = "def charge(order):\n    return order.total\n"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def link(repo):
    repo.commit(
        MARKUP, {"pay.py": PAY, "app.py": "import pay\n", f"{MARKUP}.md": f"# {MARKUP} charge"}
    )
    with serving(repo) as link:
        yield link


def test_the_api_gives_what_the_command_line_gives_and_describes_it(repo, link):
    assert ask(link, "/api/stamp", json.dumps({"title": "Gross", "pins": ["charge"]}))[0] == 200
    described = ask(link, "/api/openapi.json")[1]
    for name, query, arguments in (
        (
            "search",
            "query=charge&tracks=code&tracks=knowledge",
            ["charge", "--track", "code", "--track", "knowledge"],
        ),
        ("brief", "refs=pay.py", ["pay.py"]),
        ("why", "ref=pay.py:1", ["pay.py:1"]),
        ("drift", "", []),
    ):
        status, result = ask(link, f"/api/{name}?{query}")
        assert (status, result) == (200, repo.json(name, *arguments))
        answer = described["paths"][f"/api/{name}"]["get"]["responses"]["200"]
        jsonschema.validate(result, described | answer["content"]["application/json"]["schema"])


def test_the_scheme_before_the_token_may_be_in_any_case(link):
    token = urlsplit(link).query.removeprefix("token=")
    for scheme, status in (("bearer ", 200), ("BEARER  ", 200), ("", 200), ("Basic ", 401)):
        assert ask(link, "/api/status", Authorization=scheme + token)[0] == status, scheme
    assert ask(link, "/api/status", Authorization=f"bearer {token.swapcase()}")[0] == 401


def test_strangers_and_bad_requests_get_a_clear_4xx(link):
    for status, said, path, body, headers in (
        (401, "token", "/", None, {"Authorization": ""}),
        (401, "token", "/mcp", "{}", {"Authorization": "Bearer é"}),
        (421, "Host", "/api/status", None, {"Host": "example.com"}),
        (403, "other sites", "/api/stamp", "{}", {"Origin": "http://example.com"}),
        (405, "Method", "/api/stamp?title=a", None, {}),
        (400, "Did you mean path", "/api/search?query=a&paths=b", None, {}),
        (400, "JSON", "/api/stamp", "{", {}),
        (400, "limit", "/api/search", '{"query": "a", "limit": "3"}', {}),
        (400, "not", "/page/file?ref=.git/config", None, {}),
        (413, "larger", "/api/stamp", " " * (2**20 + 1), {}),
    ):
        found, answer = ask(link, path, body, **headers)
        assert found == status and said in answer["error"], path


@pytest.mark.anyio
async def test_agents_share_the_server_over_mcp(link):
    address = link.replace("/?", "/mcp?")
    async with Client(address) as one, Client(address, mode="legacy") as other:
        await one.call_tool("stamp", {"title": "Totals are gross", "pins": ["charge"]})
        assert (
            "Totals are gross"
            in (await other.call_tool("brief", {"refs": ["charge"]})).content[0].text
        )


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_what_one_agent_saw_does_not_let_another_confirm(repo, link, mode):
    address = link.replace("/?", "/mcp?")
    confirm = {"id": repo.memory.stamp("Totals", pins=["charge"]).id, "action": "confirm"}
    async with Client(address, mode=mode) as one, Client(address, mode=mode) as other:
        await one.call_tool("notes")
        repo.write({"pay.py": PAY.replace("total", "net")})
        await other.call_tool("notes", {"drift": True})
        refusal = await one.call_tool("update_note", confirm)
        assert refusal.is_error and "order.net" in refusal.content[0].text
        assert not (await other.call_tool("update_note", confirm)).is_error


def test_a_caller_is_known_by_its_session_and_else_gets_the_worst_case(repo, link):
    """Each request here has a connection of its own."""

    def fails(tool, arguments, **headers):
        params = {"name": tool, "arguments": arguments}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        headers |= {"Accept": "application/json", "Content-Type": "application/json"}
        return ask(link, "/mcp", body, **headers)[1]["result"]["isError"]

    confirm = {"id": repo.memory.stamp("Totals", pins=["charge"]).id, "action": "confirm"}
    for word, headers in (("net", {}), ("gross", {"Mcp-Session-Id": "mine"})):
        fails("notes", {}, **headers)
        repo.write({"pay.py": PAY.replace("total", word)})
        fails("notes", {}, **headers)
        assert fails("update_note", confirm, **headers) == (not headers)
        assert not fails("update_note", confirm, **headers)


def test_a_write_from_an_outdated_view_is_a_conflict(repo, link):
    note = repo.memory.stamp("Totals")
    body = {"ref": note.id, "if_revision": note.revision}
    assert ask(link, "/api/edit_note", json.dumps(body | {"title": "Sums"}))[0] == 200
    assert ask(link, "/api/retire", json.dumps(body))[0] == 409


def test_only_the_pages_own_files_need_no_token(link):
    def status_of(path, **headers):
        connection = http.client.HTTPConnection(urlsplit(link).netloc)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert status_of("/static/main.js") == 200
    assert status_of("/static/main.js", Host="example.com") == 421
    for path in ("/static/../page.py", "/static/../api/status", "/static/page.html"):
        assert status_of(path) == 404
    for path in ("/page/state", "/page/file?ref=pay.py", "/api/status?x=/static/"):
        assert status_of(path, Accept="text/html") == 401
