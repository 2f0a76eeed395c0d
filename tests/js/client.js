// Usage: node client.js json|bytes
// Writes a session of the showcase with the Durable Streams client, and reads its output in all three modes.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import {
  DurableStream,
  IdempotentProducer,
  stream,
} from "@durable-streams/client";

const PIECES = 600;
const indexes = [...Array(PIECES).keys()];

const formats = {
  json: {
    method: "echo",
    contentType: "application/json",
    pieces: indexes.map((i) => `${i} "é" 🌊\r\n\ndata: ${"x".repeat(i * 8)}`),
    encode: JSON.stringify,
    open: (response) => response.jsonStream(),
    join: (items) => items,
  },
  bytes: {
    method: "copy",
    contentType: "application/octet-stream",
    pieces: indexes.map((i) =>
      createHash("shake256", { outputLength: 1 + i * 8 })
        .update(`${i}`)
        .digest(),
    ),
    encode: (bytes) => bytes,
    // The client's bodyStream() drops the last page if it has read ahead to the close while it passes on an earlier one.
    open: (response) =>
      new ReadableStream({
        start(pages) {
          let over = false;
          response.subscribeBytes(({ data, offset }) => {
            if (over) return;
            pages.enqueue(data);
            over =
              !response.live ||
              (response.streamClosed && offset === response.offset);
            if (over) pages.close();
          });
        },
      }),
    join: Buffer.concat,
  },
};

const { method, contentType, pieces, encode, open, join } =
  formats[process.argv[2]];
const slots = `${process.env.WEIR_ORIGIN}/pipes/client/${method}/invocations/s/streams`;

/** Reads the output. `used` collects the `live` parameters sent, because the client falls back from SSE unasked. */
async function read(live) {
  const used = new Set();
  const parts = [];
  let wentLive;
  const isLive = new Promise((resolve) => (wentLive = resolve));
  const response = await stream({
    url: `${slots}/$result`,
    offset: "-1",
    live,
    fetch(url, init) {
      const mode = new URL(url).searchParams.get("live");
      if (mode) {
        used.add(mode);
        wentLive();
      }
      return fetch(url, init);
    },
  });
  const done = (async () => {
    for await (const part of open(response)) parts.push(part);
    return { parts, used: [...used], response };
  })();
  return { isLive, done };
}

/** Writes every piece, the last one with the close, and counts the requests in flight. */
async function write(input) {
  const errors = [];
  let inFlight = 0;
  let mostInFlight = 0;
  const producer = new IdempotentProducer(input, "writer", {
    maxBatchBytes: 8192,
    maxInFlight: 5,
    onError: (error) => errors.push(error),
    fetch(url, init) {
      mostInFlight = Math.max(mostInFlight, ++inFlight);
      return fetch(url, init).finally(() => inFlight--);
    },
  });
  pieces.slice(0, -1).forEach((piece) => producer.append(encode(piece)));
  const { finalOffset } = await producer.close(encode(pieces.at(-1)));
  assert.deepEqual(errors, []);
  return { finalOffset, mostInFlight };
}

const input = await DurableStream.create({
  url: `${slots}/input`,
  contentType,
});
const followers = {
  "long-poll": await read("long-poll"),
  sse: await read("sse"),
};
await Promise.all(Object.values(followers).map(({ isLive }) => isLive));

const { finalOffset, mostInFlight } = await write(input);
assert.equal(mostInFlight, 5);
const head = await input.head();
assert.equal(head.offset, finalOffset);
assert.equal(head.streamClosed, true);

for (const [mode, { done }] of Object.entries(followers)) {
  const { parts, used, response } = await done;
  assert.deepEqual(used, [mode]);
  assert.deepEqual(join(parts), join(pieces), `${mode} read other content`);
  assert.equal(response.streamClosed, true);
}

// With `live: false` the client makes one request, so that has to give more than a page.
const { parts, used, response } = await (await read(false)).done;
const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
assert.ok(size > 1.3 * 2 ** 20, "The output fits in a page");
assert.deepEqual(used, []);
assert.deepEqual(join(parts), join(pieces), "catch-up read other content");
assert.equal(response.upToDate, true);
assert.equal(response.streamClosed, true);

console.log(`Read ${PIECES} pieces in three modes`);
