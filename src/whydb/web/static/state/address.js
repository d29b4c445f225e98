// The address, #/VIEW?PARAMETERS, and the visit: one entry of the browser's history.

import { keepPlace, placeOf } from "./places.js";
import { Store } from "./store.js";

/** `{ view, given, visit, isReturn }`. `given` is an object of the parameters. */
export const address = new Store(null);

export function href(view, given = {}) {
  const present = Object.entries(given).filter(([, value]) => value != null && value !== "");
  return present.length ? `#/${view}?${new URLSearchParams(present)}` : `#/${view}`;
}

/** "note" or "commit", of this repository or another; undefined for a ref into a file. */
export function kindOfItem(ref) {
  return /^(?:whydb:\/\/[^/]+\/)?(note|commit):[\w-]+$/.exec(ref)?.[1];
}

export function hrefOfRef(ref, more = {}) {
  return href(kindOfItem(ref) ? "item" : "file", { ref, ...more });
}

/** The path of a hit or a use, with the address of its repository if that is another. */
export function fullPath({ repository, path }) {
  return repository ? `whydb://${repository}/${path}` : path;
}

/** A ref into a file, spelt so that the server cannot take it for a note or a commit. */
export function refInFile(ref) {
  return /^(note|commit):/.test(ref) ? `./${ref}` : ref;
}

export function go(target) {
  history.pushState(null, "", target);
  arrive();
}

/** As `go`, but Back skips the address that is left. */
export function redirect(target) {
  history.replaceState(null, "", target);
  arrive();
}

/** Changes some parameters within the same visit. */
export function amend(changes) {
  const { view, given } = address.value;
  history.replaceState(history.state, "", href(view, { ...given, ...changes }));
  address.set({ ...address.value, ...parsed() });
}

export function followHistory() {
  history.scrollRestoration = "manual";
  addEventListener("popstate", arrive);
  addEventListener("pagehide", () => keepPlace(address.value.visit));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey);
    if (isPlain && link?.getAttribute("href") === location.hash) {
      event.preventDefault(); // The browser would do nothing, though the reader may have scrolled.
      redirect(location.hash);
    }
  });
  arrive();
}

function arrive() {
  if (address.value) keepPlace(address.value.visit);
  if (!history.state?.visit) history.replaceState({ visit: crypto.randomUUID() }, "");
  const { visit } = history.state;
  address.set({ ...parsed(), visit, isReturn: placeOf(visit) !== null });
}

function parsed() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { view: view || "overview", given: Object.fromEntries(new URLSearchParams(query)) };
}
