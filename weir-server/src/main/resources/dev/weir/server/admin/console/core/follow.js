// Reads a stream live.
import { get } from "./api.js";
import { repeat } from "./repeat.js";

/** A browser opens six connections to a server, and the rest of the page needs some. */
const LONG_POLLS_MAX = 3;
const SHORT_POLL_MILLIS = 500;
const REST_MILLIS = 50;

/** A reader that is this many stretches behind skips to the end, as nobody could read what lies between. */
const LAG_STRETCHES_MAX = 8;

/** @typedef {import("./shapes.js").Stretch} Stretch */
/** @typedef {{ path: string, query?: import("./address.js").Query }} Source */

let longPolls = 0;

/**
 * @param {Source} source
 * @param {number | string | undefined} from a position, the offset of an earlier stretch, or undefined for the last stretch
 * @param {AbortSignal} signal
 * @returns {Promise<Stretch>}
 */
export function readStretch(source, from, signal, wait = false) {
  const place = typeof from === "string" ? { offset: from } : { from };
  return get(source.path, { ...source.query, ...place, wait }, signal);
}

/**
 * Hands over the stream's last stretch, and then each new one until it ends.
 * @param {Source} source
 * @param {AbortSignal} signal
 * @param {Parameters<typeof repeat>[1]} trouble
 * @param {(stretch: Stretch) => void} take
 */
export function follow(source, signal, trouble, take) {
  /** @type {string | undefined} an offset, so that the items of another stream are never joined to these */
  let from;
  let answered = false;
  return repeat(signal, trouble, async () => {
    // After an error the first request does not wait, so that the page sees at once that the server is back.
    const wait = answered && from !== undefined && longPolls < LONG_POLLS_MAX;
    answered = false;
    longPolls += Number(wait);
    let stretch;
    try {
      stretch = await readStretch(source, from, signal, wait);
    } finally {
      longPolls -= Number(wait);
    }
    signal.throwIfAborted();
    answered = true;
    take(stretch);
    const count = stretch.to - stretch.from;
    const lags =
      from !== undefined &&
      stretch.length - stretch.to > LAG_STRETCHES_MAX * Math.max(count, 500);
    from = lags ? undefined : stretch.offset;
    if (stretch.ending) {
      return null;
    }
    return count > 0 || longPolls < LONG_POLLS_MAX
      ? REST_MILLIS
      : SHORT_POLL_MILLIS;
  });
}
