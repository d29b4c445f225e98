// Requests to the server, and the watch on whether its index has changed.

import { Store } from "./store.js";

const TOKEN = new URLSearchParams(location.search).get("token");
const SHORTEST_PAUSE_MS = 700;
const LONGEST_PAUSE_MS = 5000;
const PAUSE_PER_MS_OF_WORK = 10; // Where a look at the work tree is slow, it is taken less often.
const STOPPED =
  "The server does not answer. Run “whydb serve” again, and open the link that it prints.";
const RESTARTED = "The server was started again. Open the new link that “whydb serve” printed.";
const COMMAND = /`(whydb|git) |(^|\s)--[a-z]/;

/** `{ root, stamp, trouble }`; null before the first answer. It changes when the index does. */
export const workspace = new Store(null);

export class ServerError extends Error {
  constructor(message, { status = 0, needs = null } = {}) {
    super(message);
    this.needs = needs;
    this.isConflict = status === 409;
    this.isCutOff = status === 0 || status === 401;
    this.mayPass = this.isCutOff || status >= 500; // The same request may succeed later.
  }
}

export async function ask(route, given = {}, signal = undefined) {
  return request(route, { method: "POST", body: JSON.stringify(given), signal });
}

/** A message names its cause first. Of the sentences after that, those for the terminal go. */
export function withoutCommands(message) {
  const [cause, ...advice] = message.split(/(?<=[.?]) (?=[A-Z`])/);
  return [cause, ...advice.filter((sentence) => !COMMAND.test(sentence))].join(" ");
}

let latestLook = 0;

/** Call it after a write, so that the views follow at once. */
export async function lookForChanges() {
  const look = ++latestLook;
  const now = await request("/page/state").then(
    ({ root, stamp }) => ({ root, stamp, trouble: null }),
    (error) => ({ ...workspace.value, trouble: error.message }),
  );
  const isNew = now.stamp !== workspace.value?.stamp || now.trouble !== workspace.value?.trouble;
  if (isNew && look === latestLook) workspace.set(now);
}

export async function watchWorkspace() {
  document.addEventListener("visibilitychange", () => document.hidden || lookForChanges());
  for (;;) {
    const started = performance.now();
    if (!document.hidden || !workspace.value) await lookForChanges();
    const inProportion = PAUSE_PER_MS_OF_WORK * (performance.now() - started);
    await pause(Math.max(SHORTEST_PAUSE_MS, Math.min(inProportion, LONGEST_PAUSE_MS)));
  }
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function request(route, options = {}) {
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(route, { headers, ...options }).catch(() => {
    throw new ServerError(STOPPED);
  });
  const { status } = response;
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  if (status === 401) throw new ServerError(RESTARTED, { status });
  const message =
    body?.error ?? `The server failed (HTTP ${status}). Its terminal shows the cause.`;
  throw new ServerError(withoutCommands(message), { status, needs: body?.needs });
}
