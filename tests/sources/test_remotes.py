"""A repository's web address, and the links that are made from it."""

import os

import pytest

from whydb.sources import checkout
from whydb.sources.git.links import links
from whydb.sources.git.remotes import forge_at, web_address

GITHUB = "https://github.com/shop/pay"
GITLAB = "https://gitlab.com/shop/web/pay"
AZURE = "https://dev.azure.com/shop/web/_git/pay"


def address_of(repo):
    forge = web_address(checkout.at(repo.root, os.environ))
    return forge and forge.url


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("git@github.com:shop/pay.git", GITHUB),
        ("git@github.com-work:shop/pay.git", GITHUB),
        ("ssh://git@ssh.github.com:443/shop/pay", GITHUB),
        ("https://ann:se@cr#et@github.com/shop/pay.git/", GITHUB),
        ("https://github.example.com:8443/shop/pay", "https://github.example.com:8443/shop/pay"),
        ("ssh://git@gitlab.com:2222/shop/web/pay.git", GITLAB),
        ("git@ssh.dev.azure.com:v3/shop/web/pay", AZURE),
        ("https://shop@dev.azure.com/shop/web/_git/pay", AZURE),
        ("https://ann:se/cret@github.com/shop/pay", None),
        ("https://example.com/shop/pay", None),
        ("/srv/github.com/shop/pay", None),
        ("file:///srv/github.com/pay", None),
    ],
)
def test_the_web_address_of_a_remote(repo, remote, expected):
    repo.git("remote", "add", "only", remote)
    assert address_of(repo) == expected


def test_upstream_comes_before_origin_and_no_setting_rewrites_it(repo):
    assert address_of(repo) is None
    repo.git("remote", "add", "fork", "https://github.com/bob/pay")
    repo.git("remote", "add", "origin", "https://github.com/ann/pay")
    assert address_of(repo) == "https://github.com/ann/pay"
    repo.git("remote", "add", "upstream", GITHUB)
    repo.git("config", "url.https://gitlab.com/.insteadOf", "https://github.com/")
    assert address_of(repo) == GITHUB


@pytest.mark.parametrize(
    ("remote", "text", "expected"),
    [
        (GITHUB, "Fix #12 (GH-12), not !3", {"#12": f"{GITHUB}/issues/12"}),
        (GITHUB, "Merge pull request #12", {"#12": f"{GITHUB}/pull/12"}),
        (GITHUB, "See a/b#3.", {"a/b#3": "https://github.com/a/b/issues/3"}),
        (GITHUB, f"{GITHUB}/pull/12/files, or #12", {"#12": f"{GITHUB}/pull/12"}),
        (GITHUB, "color: #123456; `#333` PKCS#12 PKCS #8 &#39;\n#1 0x4f in f\n#0 0x1", {}),
        (GITLAB, "See merge request shop/web/pay!3", {"!3": f"{GITLAB}/-/merge_requests/3"}),
        (AZURE, "Merged PR 12: Round", {"#12": f"{AZURE}/pullrequest/12"}),
        ("", "#1 https://a:b@github.com/shop/pay/pull/2.", {"shop/pay#2": f"{GITHUB}/pull/2"}),
    ],
)
def test_links(remote, text, expected):
    assert dict(links(forge_at(remote), text)) == expected
