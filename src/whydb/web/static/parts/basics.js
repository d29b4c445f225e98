// The smallest parts: badges, notices, and what stands in for an answer that is not there.

import { useEffect } from "preact/hooks";
import { hrefOfRef } from "../state/address.js";
import { withoutCommands, workspace } from "../state/server.js";
import { useStore } from "../state/store.js";
import { classes, html } from "./html.js";

const NO_ANSWER = "A request got no answer, so this may be out of date. The page is asking again.";

const MEANINGS = {
  fresh: "Its code is as it was pinned.",
  changed: "A commit has changed its code.",
  uncommitted: "Its code has an edit that is not committed.",
  gone: "Its code is no longer there.",
  broken: "One of its checks fails.",
  unknown: "It cannot be judged.",
};

/** A state or a status. Those that say nothing give no badge. */
export function Badge({ word }) {
  if (!word || word === "unpinned" || word === "active") return null;
  return html`<span class="badge ${word}" title=${MEANINGS[word]}>${word}</span>`;
}

export function Empty({ title, children }) {
  return html`<div class="empty"><h1>${title}</h1><p>${children}</p></div>`;
}

export function Warnings({ of }) {
  const texts = new Set(of.flatMap((result) => result?.warnings ?? []).map(withoutCommands));
  return [...texts].map((text) => html`<p class="notice" key=${text}>${text}</p>`);
}

/** While the server is out of reach, the foot of the page says so, once for all requests. */
export function Failure({ error }) {
  const { trouble } = useStore(workspace);
  if (!error || (error.isCutOff && trouble)) return null;
  return html`<p class="notice failure" role="alert">${error.isCutOff ? NO_ANSWER : error.message}</p>`;
}

/** A whole view, until its answer is there. */
export function Pending({ answer }) {
  if (answer.error) return html`<${Empty} title="This cannot be shown">${answer.error.message}<//>`;
  return html`<${Loading} />`;
}

/** One part of a view, likewise. */
export function PendingPart({ answer }) {
  return answer.error ? html`<${Failure} error=${answer.error} />` : html`<${Loading} />`;
}

export function Loading({ children = "Loading…" }) {
  return html`<p class="loading" aria-busy="true">${children}</p>`;
}

export function WebLink({ url, children }) {
  if (!/^(https?:\/\/|mailto:)/i.test(url)) return children ?? url;
  const text = children ?? url.replace(/^https?:\/\//, "");
  return html`<a href=${url} target="_blank" rel="noopener noreferrer" title=${url}>${text}</a>`;
}

/** A path or a ref, which breaks into lines only between its parts. */
export function Breakable({ text }) {
  return text.split(/(?<=\/|::|\w{4}\.(?=\w{5}))/).flatMap((part) => [part, html`<wbr />`]);
}

/** A path or a ref as a link. With nothing to lead `to`, it is only its `text`. */
export function RefLink({ to, text = to, given, isTitle = false }) {
  const name = html`<${Breakable} text=${text} />`;
  if (!to) return html`<span class="mono">${name}</span>`;
  return html`<a class=${classes("mono", isTitle && "title")} href=${hrefOfRef(to, given)}>${name}</a>`;
}

export function useTitle(title) {
  useEffect(() => {
    if (title) document.title = `${title} · whydb`;
  }, [title]);
}
