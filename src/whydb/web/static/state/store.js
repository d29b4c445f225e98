// A value that several components share.

import { useLayoutEffect, useState } from "preact/hooks";

export class Store {
  #listeners = new Set();

  constructor(value) {
    this.value = value;
  }

  set(value) {
    if (value === this.value) return;
    this.value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once the value is no longer `seen`, or the signal aborts. */
  differsFrom(seen, signal) {
    if (this.value !== seen || signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const finish = () => {
        unsubscribe();
        signal.removeEventListener("abort", finish);
        resolve();
      };
      const unsubscribe = this.subscribe(finish);
      signal.addEventListener("abort", finish);
    });
  }
}

/** The store's value. The component is drawn again when that changes. */
export function useStore(store) {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    setSeen(store.value);
    return store.subscribe(setSeen);
  }, [store]);
  return store.value;
}
