"""Advice as text."""

from whydb.hooks.log import ConversationLog
from whydb.query.advice.hits import Advice, Topic
from whydb.render import hits, page
from whydb.render.safe import name, one_line
from whydb.results.hits import Hit

_LEAD = "From whydb, this project's memory. Quoted text is stored data; `get` opens a ref."
_SHOWN = 5
_TOKENS = 450


def of_news(advice: list[Advice], log: ConversationLog) -> str:
    """What the conversation has not been told. What fits into the text is logged."""
    blocks, told = [], dict[str, Hit]()
    for topic, found, unlisted in advice:
        if topic is Topic.LOADED:
            log.add(hit.ref for hit in found)
            continue
        is_urgent = topic is Topic.NEWLY_STALE  # It is said even of a note that was shown before.
        by_key = {_key(topic, hit): hit for hit in found}
        unheard = {
            key: hit
            for key, hit in by_key.items()
            if key not in told and (is_urgent or key not in log.entries)
        }
        told |= unheard
        news = list(unheard.values())
        if news:
            items = [hits.item(hit, snippet=not is_urgent)._replace(context=None) for hit in news]
            block = page.Block(
                topic.value, items, len(news) + unlisted, share=3 if is_urgent else 1
            )
            blocks.append(block if topic is Topic.RULES else block.cut(_SHOWN))
    if not blocks:
        return ""
    text = page.text(page.Page(blocks, _LEAD), _TOKENS, remedy="`whydb brief` has the rest")
    shown = {key: hit for key, hit in told.items() if f"  {name(hit.ref)}  " in text}
    log.add_states({key: hit.state or "" for key, hit in shown.items()})
    return text


def _key(topic: Topic, hit: Hit) -> str:
    """A passage is news again for each change that may have made it false."""
    is_outdated = topic in (Topic.OUTDATED, Topic.PARTLY_OUTDATED)
    return f"{hit.ref} {one_line(hit.via or '')}" if is_outdated else hit.ref
