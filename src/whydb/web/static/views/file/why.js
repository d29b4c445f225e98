// The story of the chosen code, as a timeline.

import { Breakable, Failure, PendingPart, Warnings, WebLink } from "../../parts/basics.js";
import { Diff } from "../../parts/diff.js";
import { html, joined } from "../../parts/html.js";
import { Count, drawHit, HitItem, List, More, useLimit } from "../../parts/lists.js";
import { fullPath, hrefOfRef, refInFile } from "../../state/address.js";
import { useAnswer } from "../../state/answers.js";

const PAUSE_MS = 150; // The reader may still be choosing.

export function WhyPanel({ subject, label, path }) {
  const limits = {
    changes: useLimit("changes", 10),
    reverted: useLimit("reverted", 5),
    reasons: useLimit("reasons", 3),
  };
  const limit = Math.max(...Object.values(limits).map((each) => each.value));
  const answer = useAnswer("/api/why", { ref: refInFile(subject), limit }, { delayMs: PAUSE_MS });
  const story = answer.data;
  const heading = html`<h2 class="subject">Why ${label}</h2>`;
  if (!story) return html`${heading}<${PendingPart} answer=${answer} />`;

  const changes = story.changes.slice(0, limits.changes.value);
  const isOriginCut = story.origin && !changes.some((hit) => hit.ref === story.origin.ref);
  const drawStep = (hit) => html`<${Step} key=${hit.ref} hit=${hit} path=${path} />`;
  const drawReason = (hit) =>
    html`<${Reason} key="${hit.ref} ${hit.kind}" hit=${hit} path=${path} />`;
  const hint = html`<p class="soft">Click a line’s number, or drag over several, for their story.</p>`;
  const { totals } = story;
  return html`
    ${heading}
    ${subject === path && hint}
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[story]} />
    <div class="story">
      <div>
        <${List} title="Reasons" items=${story.reasons} total=${totals.reasons}
          limit=${limits.reasons} draw=${drawReason} />
        <${List} title="Tried and taken back" items=${story.reverted} total=${totals.reverted}
          limit=${limits.reverted} draw=${drawHit} />
      </div>
      <section class="list">
        <h2>Timeline <${Count} shown=${changes.length} total=${totals.changes} /></h2>
        ${changes.length > 0 && html`<ol class="timeline">${changes.map(drawStep)}</ol>`}
        ${!changes.length && html`<p class="soft">No commit is known to have changed this.</p>`}
        <${More} shown=${changes.length} total=${totals.changes} limit=${limits.changes} what="Timeline" />
        ${isOriginCut && html`<ol class="timeline">${drawStep(story.origin)}</ol>`}
      </section>
    </div>
  `;
}

/** One that stands in the open file does not repeat its path. A commit that it names is a link. */
function Reason({ hit, path }) {
  const [, words = hit.via, commit] = /^(.*) (\S*commit:\w+)$/.exec(hit.via ?? "") ?? [];
  const kind = hit.kind.replace("_", " ");
  const isHere = !hit.id && fullPath(hit) === path;
  const isNamedByPlace = isHere && (!hit.title || hit.title.startsWith(path));
  const shown = {
    ...hit,
    ...(isHere && { path: null }),
    ...(isNamedByPlace && { title: `Line ${hit.line}` }),
    via: joined(!hit.id && kind, isHere && !isNamedByPlace && `line ${hit.line}`, words),
  };
  const link = commit && html` <a href=${hrefOfRef(commit, { path })}>this commit</a>`;
  return html`<${HitItem} hit=${shown} afterFacts=${link} />`;
}

function Step({ hit, path }) {
  const target = hrefOfRef(hit.ref, { path });
  const sides = [
    ["-", hit.before],
    ["+", hit.after],
  ].filter(([, text]) => text);
  const lines = sides.flatMap(([sign, text]) => text.split("\n").map((line) => sign + line));
  const source = html`<${Breakable} text=${hit.came_from} />`;
  const isCut = lines.some((line) => line.endsWith("…"));
  return html`
    <li class=${hit.change.join(" ")}>
      <div class="soft">${joined(hit.date, hit.author, hit.change.join(", "))}</div>
      <a class="title" href=${target}>${hit.title}</a>
      ${hit.snippet && hit.snippet !== hit.title && html`<div class="snippet">${hit.snippet}</div>`}
      ${hit.came_from && html`<div class="soft">from <span class="mono">${source}</span></div>`}
      ${hit.links?.map((url) => html`<div class="soft"><${WebLink} url=${url} /></div>`)}
      ${lines.length > 0 && html`<${Diff} lines=${lines} />`}
      ${isCut && html`<a class="soft" href=${target}>The whole diff</a>`}
    </li>
  `;
}
