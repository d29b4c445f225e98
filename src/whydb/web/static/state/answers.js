// A view's answers from the server. Each is asked for again whenever the index changes,
// and after a failure that may pass.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask, lookForChanges, pause, workspace } from "./server.js";

const REST_PER_MS_OF_WORK = 9;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30000;

const awaited = new Set(); // The signals of the questions that have no answer yet.

/**
 * Gives `{ data, error, isLoading }`. Nothing is asked while `given` is null.
 *
 * `data` stays until a newer answer takes its place, so that nothing on the screen jumps.
 * `isLoading` says that it belongs to other arguments. Nobody waits for an answer that `isAside`,
 * and one that `isPaced` keeps the server busy for at most a tenth of the time.
 */
export function useAnswer(
  route,
  given = {},
  { delayMs = 0, isAside = false, isPaced = false } = {},
) {
  const question = given && JSON.stringify([route, given]);
  const [answer, setAnswer] = useState({ question: null, data: null, error: null });
  const pacing = useRef(false);
  pacing.current = isPaced;

  useLayoutEffect(() => {
    if (!question) return undefined;
    const stopper = new AbortController();
    follow(stopper.signal);
    return () => {
      stopper.abort();
      awaited.delete(stopper.signal);
    };
  }, [question]);

  async function follow(signal) {
    if (!isAside) awaited.add(signal);
    if (delayMs) await pause(delayMs);
    let retryMs = FIRST_RETRY_MS;
    while (!signal.aborted) {
      const seen = workspace.value;
      const started = performance.now();
      const outcome = await ask(route, given, signal).then(
        (data) => ({ data, error: null }),
        (error) => ({ error }),
      );
      if (outcome.error?.isCutOff && !signal.aborted) await lookForChanges(); // Is it only this one?
      if (signal.aborted) return;
      setAnswer((old) => ({
        question,
        data: old.question === question ? old.data : null,
        ...outcome,
      }));
      awaited.delete(signal);
      const rested = performance.now() + REST_PER_MS_OF_WORK * (performance.now() - started);
      const mayPass = outcome.error?.mayPass;
      const until = mayPass ? AbortSignal.any([signal, AbortSignal.timeout(retryMs)]) : signal;
      await workspace.differsFrom(seen, until);
      retryMs = mayPass ? Math.min(2 * retryMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      while (pacing.current && performance.now() < rested) await pause(100);
    }
  }

  if (!question) return { data: null, error: null, isLoading: false };
  const isLoading = answer.question !== question;
  return { data: answer.data, error: isLoading ? null : answer.error, isLoading };
}

export function isAnyLoading() {
  return awaited.size > 0 || !workspace.value;
}

/** Resolves when all that was asked for is on the screen. */
export async function loaded() {
  do await nextFrame();
  while (isAnyLoading());
  await nextFrame();
}

export function nextFrame() {
  return new Promise(requestAnimationFrame);
}
