"""Choose the sentences of a message that best explain its change."""

import re
from collections.abc import Collection

from whydb.patterns import pattern
from whydb.sources.git.merges import request_in_subject
from whydb.sources.git.messages.prose import Sentence, sentences_of

_CAUSE = pattern(
    r"""\b(?:because|since|otherwise|(?-i:so)\ (?:that|we|it|the|they)|in\ order\ to|due\ to
          |therefore|caus(?:e[sd]?|ing)|avoid\w*|prevent\w*|ensur\w+|reasons?|why|leads?\ to|led\ to
          |result(?:s|ed|ing)\ in|work\ ?around|turns\ out
          |(?:this|which)\ (?:means|allows|lets))\b""",
    re.I | re.X,
)
_PROBLEM = pattern(
    r"""\b(?:previously|currently|used\ to|no\ longer|instead|rather\ than|however|but|fail\w*
          |br(?:eaks?|oke|oken)|crash\w*|leak\w*|hangs?|race|deadlock\w*|overflow\w*|regress\w*
          |bugs?|problem\w*|wrong\w*|incorrect\w*|unexpected\w*|confus\w+|slow\w*|faster|unsafe
          |cannot|\w+n't|not|never|must|need\w*|requir\w+|allows?|compatib\w+|rfc)\b""",
    re.I | re.X,
)
_NAME = pattern(r"\w+")
_EVERYDAY = pattern(
    r"the|and|for|not|this|self|that|with|from|new|return|else|while|when|then|use|let|try|true"
    r"|false|none|null|\w{1,2}"
)
_CAUSE_WEIGHT = 2.0
_PROBLEM_WEIGHT = 1.0
_OPENING_WEIGHT = 1.5  # The first sentence sets the scene for the others.
_NAMING_WEIGHT = 6.0
_SHORTEST_TELLING_STEP = 8  # Words. A squashed branch lists many steps that say less.
_MOST_WORDS = 200
_CANDIDATES = 40
_GAP = "…"


def excerpt(subject: str, body: str, *, words: Collection[str] = (), characters: int = 240) -> str:
    """Whole sentences on one line; "…" stands for what is left out. Empty if none explains.

    Sentences that name any of `words` come first. The title, as `split_message` gives it, is never
    a part.
    """
    sentences = sentences_of(subject, body)
    scores = _scores(sentences, words, is_squashed=request_in_subject(subject) is not None)
    if not scores or characters < 1:
        return ""
    ranked = sorted(scores, key=lambda n: (-scores[n], n))[:_CANDIDATES]
    chosen = ranked[:1]
    if len(_joined(sentences, chosen)) > characters:
        return _cut(sentences[ranked[0]].text, characters)
    for number in ranked[1:]:
        adds_something = scores[number] > 0 or number - 1 in chosen
        if adds_something and len(_joined(sentences, [*chosen, number])) <= characters:
            chosen.append(number)
    return _joined(sentences, chosen)


def _scores(
    sentences: list[Sentence], words: Collection[str], *, is_squashed: bool
) -> dict[int, float]:
    """By their numbers, for the sentences that are worth showing."""
    naming = _naming(sentences, words)
    named = {sentences[number].paragraph for number in naming}
    has_named_item = any(sentences[number].is_listed for number in naming)
    scores = {}
    for number, sentence in enumerate(sentences):
        score = _NAMING_WEIGHT * naming.get(number, 0)
        score += _CAUSE_WEIGHT if _CAUSE.search(sentence.text) else 0
        score += _PROBLEM_WEIGHT if _PROBLEM.search(sentence.text) else 0
        if sentence.is_listed and sentence.paragraph not in named:
            is_slight = not score and len(sentence.text.split()) < _SHORTEST_TELLING_STEP
            if has_named_item or (is_squashed and is_slight):
                continue
        elif number == 0:
            score += _OPENING_WEIGHT
        if sentence.text.endswith(":"):  # What it introduces may not be shown.
            score /= 2
        scores[number] = score
    return scores


def _naming(sentences: list[Sentence], words: Collection[str]) -> dict[int, float]:
    """How well each sentence names the words. A word's weight is shared by those that have it."""
    wanted = {word.strip("\"'` ").lower() for word in words} - {""}
    telling = sorted(word for word in wanted if not _EVERYDAY.fullmatch(word) or word.isdecimal())
    if not telling:
        return {}
    texts = [sentence.text.lower() for sentence in sentences]
    having: dict[str, list[int]] = {}
    for number, text in enumerate(texts):
        for name in set(_NAME.findall(text)):
            having.setdefault(name, []).append(number)
    naming: dict[int, float] = {}
    for word in telling[:_MOST_WORDS]:
        names = _NAME.findall(word)
        if names and len(word) > 1:
            numbers = [number for number in having.get(names[0], ()) if word in texts[number]]
            for number in numbers:
                naming[number] = naming.get(number, 0) + 1 / len(numbers)
    return naming


def _joined(sentences: list[Sentence], chosen: list[int]) -> str:
    parts: list[str] = []
    expected = 0
    for number in sorted(chosen):
        if number != expected:
            parts.append(_GAP)
        elif parts and parts[-1][-1] not in ".!?:;。":
            parts[-1] += ";"
        parts.append(sentences[number].text)
        expected = number + 1
    if expected < len(sentences):
        parts.append(_GAP)
    return " ".join(parts)


def _cut(text: str, characters: int) -> str:
    if len(text) <= characters:
        return text
    whole_words = text[:characters].rpartition(" ")[0]
    kept = whole_words if len(whole_words) > characters // 2 else text[: characters - 1]
    return kept.rstrip(" ,;:") + _GAP
