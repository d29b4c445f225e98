// Supersession, as a chain of titles.

import { hrefOfRef } from "../state/address.js";
import { html } from "./html.js";

/** What a note superseded, and what those did. `older` is the list from /page/superseded. */
export function Predecessors({ older, of, seen = [of] }) {
  const before = older.filter((each) => each.successor === of && !seen.includes(each.ref));
  if (!before.length) return null;
  const draw = (each) => html`
    <li key=${each.ref}>
      supersedes <a href=${hrefOfRef(each.ref)}>${each.title}</a>
      <${Predecessors} older=${older} of=${each.ref} seen=${[...seen, each.ref]} />
    </li>
  `;
  return html`<ul class="chain">${before.map(draw)}</ul>`;
}

/** What superseded a note, up to the one that holds today. */
export function Successors({ older, of, seen = [of] }) {
  const next = older.find((each) => each.ref === of && !seen.includes(each.successor));
  if (!next) return null;
  return html`
    <ul class="chain">
      <li>
        superseded by <a href=${hrefOfRef(next.successor)}>${next.successor_title}</a>
        <${Successors} older=${older} of=${next.successor} seen=${[...seen, next.successor]} />
      </li>
    </ul>
  `;
}
