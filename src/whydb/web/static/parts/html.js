// Templates. They make elements and text nodes, so no text can become markup.

import htm from "htm";
import { h } from "preact";

export const html = htm.bind(h);

/** classes("row", isChosen && "chosen") */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function joined(...facts) {
  return facts.filter(Boolean).join(" · ");
}
