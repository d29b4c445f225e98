"""Tell a translated document by its path."""

from whydb.patterns import pattern

# Codes that are also usual names of folders or kinds of file are left out: `cs`, `id`, `pl`, `it`.
_CODE = r"(?:ar|bn|de|el|es|fa|fr|he|hi|hu|ja|jp|ko|kr|nl|pt|ro|ru|sv|th|tr|uk|ur|vi|zh|cn)"
_WITH_REGION = rf"(?:{_CODE}|cs|id|it|pl)[-_](?:[a-z]{{2}}|han[st])"
_LANGUAGE = rf"(?:{_WITH_REGION}|{_CODE})"
_TRANSLATION = pattern(
    r"(?i)(?:^|/)(?:i18n|l10n|locales?|translations?)/(?!en\b)[a-z]{2}(?:[-_]\w{2,4})?/"
    rf"|(?:^|/)(?:docs?[-_])?{_LANGUAGE}/|(?:^|/)docs?/(?:cs|id|it|pl)/docs/"
    rf"|(?:\.|readme[-_]){_LANGUAGE}\.\w+$"
)


def is_translation(path: str) -> bool:
    """Whether it names a language other than English: `docs/ja/a.md` or `README.zh-CN.md`."""
    return _TRANSLATION.search(path) is not None
