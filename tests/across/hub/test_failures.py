"""A hub that is down, slow, partial or not to be trusted."""

import base64
import os
import socket
import ssl
import subprocess
import sys
import threading
import time

import hooking
import pytest
import trustme
from ecosystems import PAIRS
from proxying import Proxy, serving

CHARGE = PAIRS["python"].callee
ALONE = "This answer is from this machine alone."


def with_hub(url, **more):
    return {"env": os.environ | {"WHYDB_HUB_URL": url, **more}}


@pytest.fixture
def nobody():
    """The URL of a port that is ours, and on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture
def stranger():
    """A server that is no OpenSearch."""
    with serving(Proxy(upstream=None)) as server:
        server.answer = lambda request: (200, [])
        yield server


@pytest.mark.parametrize(
    "command", ["search charge --repo all", "callers charge", "impact charge", "brief charge"]
)
def test_a_hub_that_is_down_leaves_the_local_answer(billing, nobody, command):
    found = billing.run(*command.split(), **with_hub(nobody))
    assert found.stdout == billing.run(*command.split()).stdout
    assert "The hub cannot be reached" in found.stderr
    assert ALONE in found.stderr


def test_what_only_the_hub_has_is_an_error_when_it_is_down(shop, nobody):
    for command in (["get", f"whydb://billing/{CHARGE}"], ["publish"]):
        assert "cannot be reached" in shop.run(*command, status=3, **with_hub(nobody)).stderr


def test_a_hub_that_never_replies_is_given_up(billing, stranger):
    ended = threading.Event()
    stranger.answer = lambda request: (ended.wait(), (200, {}))[1]
    found = billing.json("search", "charge", "--repo", "all", **with_hub(stranger.url))
    ended.set()
    assert found["code"]
    assert found["warnings"] == [f"The hub gave no reply within 1 s. {ALONE}"]


def test_a_hub_that_is_only_slow_is_waited_for(billing, stranger):
    def slow(request):
        time.sleep(0 if b"match_none" in request.body else 2)
        return 200, {"hits": {"hits": []}}

    stranger.answer = slow
    found = billing.json("search", "charge", "--repo", "all", **with_hub(stranger.url))
    assert found["warnings"] == []


@pytest.mark.parametrize(
    "fault", [{"timed_out": True}, {"_shards": {"total": 2, "successful": 1, "failed": 1}}]
)
def test_a_partial_reply_is_not_taken_for_a_whole_one(hub, billing, shop, fault):
    hub.publish(billing)

    def partial(request):
        status, reply = hub.proxy.forward(request)
        return status, reply | (fault if "-text-span/_search" in request.path else {})

    hub.proxy.answer = partial
    found = hub.join(shop).memory.search("charge", repositories=["all"])
    assert {x.repository for x in found.code} == {None}
    assert "partial reply" in found.warnings[0]


def test_the_next_node_is_asked_where_one_is_down(hub, billing, shop, nobody):
    hub.publish(billing)
    options = with_hub(f"{nobody},{hub.proxy.url}")
    assert hub.join(shop).json("search", "charge", "--repo", "billing", **options)["code"]


def test_hooks_and_plain_searches_never_ask_the_hub(repo, stranger, monkeypatch):
    monkeypatch.setenv("WHYDB_HUB_URL", stranger.url)
    hooking.open_shop(repo)
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(repo.root / "src/pay.py")}}
    assert hooking.NOTE in hooking.said(repo, "PostToolUse", **edit)
    hooking.said(repo, "SessionStart", source="startup")
    assert repo.memory.search("charge").code
    assert stranger.requests == []


@pytest.mark.parametrize("status", [200, 400, 401])
def test_a_key_is_sent_and_never_printed(shop, stranger, status):
    stranger.answer = lambda request: (status, {"error": f"{request.authorization} hunter2"})
    options = with_hub(stranger.url, WHYDB_HUB_KEY="ci:hunter2")
    encoded = base64.b64encode(b"ci:hunter2").decode()
    for done in (
        shop.run("search", "pay", "--repo", "all", **options),
        shop.run("status", "--json", **options),
    ):
        assert "hunter2" not in done.stdout + done.stderr
        assert encoded not in done.stdout + done.stderr
    assert stranger.requests[0].authorization == f"Basic {encoded}"


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("https://ci:hunter2@hub.invalid", "cannot hold a user"),
        ("http://hub.invalid", "only over https"),
        ("hub.invalid:9200", "must be like https://"),
    ],
)
def test_an_address_that_would_expose_the_key_is_refused(shop, url, said):
    error = shop.run("publish", status=2, **with_hub(url, WHYDB_HUB_KEY="hunter2")).stderr
    assert said in error
    assert "hunter2" not in error


def test_a_certificate_must_be_trusted(hub, billing, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    secure = Proxy(hub.proxy.upstream)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with serving(secure):
        hub.join(billing, url=secure.url.replace("http", "https"))
        assert "certificate verify failed" in billing.run("publish", status=3).stderr
        assert secure.requests == []
        billing.run("publish", env=os.environ | {"SSL_CERT_FILE": str(tmp_path / "authority.pem")})


def test_without_the_extra_the_local_answer_says_what_to_install(shop, nobody):
    script = """if True:
        import runpy, sys
        sys.modules["opensearchpy"] = None
        runpy.run_module("whydb", run_name="__main__")"""
    command = [sys.executable, "-c", script, "search", "pay", "--repo", "all"]
    options = {"cwd": shop.root, "capture_output": True, "text": True, **with_hub(nobody)}
    done = subprocess.run(command, **options)
    assert "shop/checkout.py::pay" in done.stdout
    assert "extra `hub`" in done.stderr
