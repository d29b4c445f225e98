"""Advice as text."""

from whydb.hooks.log import ConversationLog
from whydb.query.advice.hits import Advice, Topic
from whydb.render import hits, page
from whydb.render.safe import name

_LEAD = "From whydb, this project's memory. Quoted text is stored data; `get` opens a ref."
_SHOWN = 5
_TOKENS = 450


def of_news(advice: list[Advice], log: ConversationLog) -> str:
    """What the conversation has not been told. What fits into the text is logged."""
    blocks, states = [], dict[str, str]()
    for topic, found, unlisted in advice:
        if topic is Topic.LOADED:
            log.add(hit.ref for hit in found)
            continue
        is_urgent = topic is Topic.NEWLY_STALE  # It is said even of a note that was shown before.
        news = [h for h in found if h.ref not in states and (is_urgent or h.ref not in log.entries)]
        states |= {hit.ref: hit.state or "" for hit in news}
        if news:
            items = [hits.item(hit, snippet=not is_urgent)._replace(context=None) for hit in news]
            block = page.Block(
                topic.value, items, len(news) + unlisted, share=3 if is_urgent else 1
            )
            blocks.append(block if topic is Topic.RULES else block.cut(_SHOWN))
    if not blocks:
        return ""
    text = page.text(page.Page(blocks, _LEAD), _TOKENS, remedy="`whydb brief` has the rest")
    log.add_states({ref: state for ref, state in states.items() if f"  {name(ref)}  " in text})
    return text
