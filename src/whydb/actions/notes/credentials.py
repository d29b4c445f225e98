"""Notice text that looks like a credential, before it is written where git will take it."""

import re

_SHAPES = (
    ("a private key", r"-----BEGIN [A-Z ]*PRIVATE KEY"),
    ("an AWS access key", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("a GitHub token", r"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})"),
    ("a GitLab token", r"\bglpat-[\w-]{20,}"),
    ("a Slack token", r"\bxox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w+"),
    ("a Google API key", r"\bAIza[\w-]{35}"),
    ("an API key", r"\b(?:[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|sk-(?=[\w-]{0,200}\d)[\w-]{24,})"),
    ("a registry token", r"\b(?:npm_|hf_)[A-Za-z0-9]{30,}|\bpypi-AgE[\w-]{30,}"),
    ("a signed web token", r"\beyJ[\w-]{10,2000}\.eyJ[\w-]{10,}\.[\w-]{10,}"),
    ("a bearer token", r"\bBearer\s+(?=\S{0,200}\d)[\w.~+/-]{24,}"),
    ("a password in a URL", r"://[^\s:/@]{0,200}:(?![$<{*%]|pass(?:word)?@)[^\s:/@]{3,200}@"),
    (
        "a password or key",
        r"(?i:passw(?:or)?d|secret|token|api[_-]?key|access[_-]?key)[\"']?\s{0,9}[:=]\s{0,9}[\"']?"
        r"(?=[^\s\"']{0,200}\d)(?=[^\s\"']{0,200}[A-Za-z])[\w+/=!@#%^&*-]{8,}+(?![(.\[]\w)",
    ),
)


def credential_in(text: str) -> str | None:
    """What the text seems to hold, in words that do not repeat it."""
    return next((what for what, shape in _SHAPES if re.search(shape, text)), None)
