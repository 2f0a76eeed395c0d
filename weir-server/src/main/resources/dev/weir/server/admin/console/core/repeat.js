// Work that goes on while a page is shown.
import { mayPass } from "./api.js";

const RETRY_MILLIS_FIRST = 1000;
const RETRY_MILLIS_MAX = 5000;

/** The share of the time that a slow question may keep the server busy is one part in this many. */
const REST_FACTOR = 5;

/** @param {number} millis */
export const delay = (millis) =>
  new Promise((resolve) => setTimeout(resolve, millis));

async function whenVisible() {
  while (document.hidden) {
    await new Promise((resolve) =>
      document.addEventListener("visibilitychange", resolve, { once: true }),
    );
  }
}

/**
 * Runs a step again and again while the tab is visible, until the signal aborts or an error is final.
 * @param {AbortSignal} signal
 * @param {{ show(error: unknown, retrying: boolean): void, clear(): void }} trouble
 * @param {() => Promise<number | null>} step returns the milliseconds until the next, or null to stop
 */
export async function repeat(signal, trouble, step) {
  let pause = RETRY_MILLIS_FIRST;
  while (!signal.aborted) {
    let rest;
    try {
      rest = await step();
      pause = RETRY_MILLIS_FIRST;
      trouble.clear();
    } catch (error) {
      if (signal.aborted) {
        return;
      }
      trouble.show(error, mayPass(error));
      rest = mayPass(error) ? pause * (1 - Math.random() / 2) : null;
      pause = Math.min(2 * pause, RETRY_MILLIS_MAX);
    }
    if (rest === null) {
      return;
    }
    await delay(rest);
    await whenVisible();
  }
}

/**
 * Keeps a view fresh, and draws it only when the answer has changed. Returns a function that asks again at once.
 * @template T
 * @param {AbortSignal} signal
 * @param {Parameters<typeof repeat>[1]} trouble
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {(value: T) => void} draw
 */
export function watch(signal, trouble, load, draw, everyMillis = 2000) {
  let round = new AbortController();
  let drawn = "";
  function restart() {
    round.abort();
    round = new AbortController();
    const either = AbortSignal.any([signal, round.signal]);
    repeat(either, trouble, async () => {
      const began = performance.now();
      const value = await load(either);
      either.throwIfAborted();
      const text = JSON.stringify(value);
      if (text !== drawn) {
        drawn = text;
        draw(value);
      }
      return Math.max(everyMillis, REST_FACTOR * (performance.now() - began));
    });
  }
  restart();
  return restart;
}
