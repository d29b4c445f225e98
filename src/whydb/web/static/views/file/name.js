// Where the chosen name is defined, and where it is used.

import { Failure, PendingPart, RefLink, Warnings } from "../../parts/basics.js";
import { counted, html, joined } from "../../parts/html.js";
import { List, useLimit } from "../../parts/lists.js";
import { fullPath, refInFile } from "../../state/address.js";
import { useAnswer } from "../../state/answers.js";
import { useRemembered } from "../../state/places.js";
import { namesIn } from "./code.js";

/** The names of the chosen line are buttons too, so that the keyboard reaches them. */
export function NamePanel({ file, line, name, nth, onName }) {
  const names = line ? namesIn(file.lines[line - 1] ?? []) : [];
  const draw = (each) => html`
    <button class="chip mono" aria-pressed=${each.name === name && each.nth === nth}
      onClick=${() => onName({ line, ...each })}>${each.name}</button>
  `;
  return html`
    <h2 class="subject">${name ? html`<code>${name}</code> in line ${line}` : "Definition and uses"}</h2>
    ${names.length > (name ? 1 : 0) && html`<p class="chips">${names.map(draw)}</p>`}
    ${
      name && line
        ? html`<${Definitions} key="${line} ${name} ${nth}" given=${{ path: file.path, line, name, nth }} />`
        : html`<p class="soft">Click a name in the code.</p>`
    }
  `;
}

function Definitions({ given }) {
  const limit = useLimit("definitions", 10);
  const answer = useAnswer("/page/definitions", {
    ...given,
    path: refInFile(given.path),
    limit: limit.value,
  });
  if (!answer.data) return html`<${PendingPart} answer=${answer} />`;
  const { definitions, is_certain: isCertain, totals } = answer.data;
  const meant = isCertain ? definitions[0] : null;
  const draw = (hit) => html`
    <li key=${hit.ref}>
      <${RefLink} to=${hit.ref} isTitle />
      ${hit.kind !== "file" && html`<div class="snippet mono">${hit.title}</div>`}
      <div class="soft">
        ${hit.kind === "local" ? "A local name. It is marked in the code." : hit.snippet}
      </div>
    </li>
  `;
  return html`
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[answer.data]} />
    <${List} title=${isCertain || !definitions.length ? "Definition" : "It may be one of these"}
      items=${definitions} total=${totals.definitions} limit=${limit} draw=${draw}
      nothing="None was found in this project. It may be built in, or come from a library." />
    ${meant?.symbol && html`<${Uses} subject=${meant.ref} />`}
  `;
}

function Uses({ subject }) {
  const limit = useLimit(`uses of ${subject}`, 15);
  const doubtsLimit = useLimit(`doubts of ${subject}`, 5);
  const [guesses, setGuesses] = useRemembered(`guesses of ${subject}`, false);
  const answer = useAnswer("/api/uses", {
    ref: refInFile(subject),
    limit: Math.max(limit.value, doubtsLimit.value),
    guesses,
  });
  if (!answer.data) return html`<${PendingPart} answer=${answer} />`;
  const { uses, unlisted, totals } = answer.data;
  const drawUse = (use) => html`
    <li>
      <${RefLink} to="${fullPath(use)}:${use.line}" isTitle />
      <div class="soft">
        ${joined(use.access, use.confidence === "possible" && "possible", use.symbol && `in ${use.symbol}`)}
      </div>
      <div class="snippet mono">${use.text}</div>
    </li>
  `;
  const drawDoubt = ({ path, line, reason, detail }) => html`
    <li>
      <${RefLink} to=${detail ? null : line ? `${path}:${line}` : path} text=${path} isTitle />
      <div class="soft">${reason.replaceAll("_", " ")}</div>
    </li>
  `;
  const addGuesses = html`
    <button class="more" onClick=${() => setGuesses(true)}>
      Add ${counted(totals.guesses ?? 0, "place")} with only the same name
    </button>
  `;
  return html`
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[answer.data]} />
    <${List} title="Uses" items=${uses} total=${totals.uses} limit=${limit} draw=${drawUse}
      nothing="None was found." />
    ${totals.guesses > 0 && addGuesses}
    <${List} title="Also has the name, unclear how" items=${unlisted.not_understood}
      total=${totals.not_understood} limit=${doubtsLimit} draw=${drawDoubt} />
  `;
}
