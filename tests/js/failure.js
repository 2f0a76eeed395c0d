// Reads streams of the showcase that fail, in every way that the Durable Streams client has, with its default options.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { stream } from "@durable-streams/client";

const decode = (bytes) => new TextDecoder().decode(bytes);
const numbersIn = (text) => (text.match(/\d+/g) ?? []).map(Number);

const iterating = (method, parse) => async (response, seen) => {
  for await (const part of response[method]()) {
    seen.push(...parse(part));
    await setImmediate();
  }
};
const subscribing = (method, parse) => (response, seen) => {
  response[method]((part) => void seen.push(...parse(part)));
  return response.closed;
};

const followers = {
  jsonStream: iterating("jsonStream", (item) => [item]),
  textStream: iterating("textStream", numbersIn),
  bodyStream: iterating("bodyStream", (bytes) => numbersIn(decode(bytes))),
  subscribeJson: subscribing("subscribeJson", ({ items }) => items),
  subscribeText: subscribing("subscribeText", ({ text }) => numbersIn(text)),
  subscribeBytes: subscribing("subscribeBytes", ({ data }) =>
    numbersIn(decode(data)),
  ),
};

const failed = (error) =>
  error.status === 424 && error.headers["stream-error"] === "producer-error";

/** A ledger whose total overflows, which fails its output, when `fail` is called. */
async function ledger() {
  const slots = `${process.env.WEIR_ORIGIN}/ledgers/${randomUUID()}/running-total/invocations/s/streams`;
  const append = async (amounts) => {
    const { status } = await fetch(`${slots}/amounts`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(amounts),
    });
    assert.equal(status, 204);
  };
  await append([1]);
  return { url: `${slots}/$result`, fail: () => append([1, 1, 2 ** 31 - 1]) };
}

/** `onLive` is called when the client first sends a live request. */
async function open(options, onLive) {
  let refusals = 0;
  const response = await stream({
    ...options,
    async fetch(url, init) {
      const answer = fetch(url, init);
      if (new URL(url).searchParams.has("live")) {
        // An SSE response has begun once it has its headers, and a long-poll has none until it is over.
        if (options.live === "sse") await answer;
        await onLive?.();
        onLive = undefined;
      }
      if (!(await answer).ok) assert.equal(++refusals, 1);
      return answer;
    },
  });
  // The client rejects this too, whoever consumes the stream.
  response.closed.catch(() => {});
  return response;
}

async function expectItemsAndFailure(name, options, onLive) {
  const seen = [];
  const label = `${name} with live: ${options.live}`;
  const response = await open(options, onLive);
  await assert.rejects(followers[name](response, seen), failed, label);
  await setImmediate();
  assert.deepEqual(seen, [1, 2, 3], label);
}

const { url, fail } = await ledger();
await fail();
await assert.rejects(async () => {
  for await (const item of (await open({ url })).jsonStream()) assert.ok(item);
}, failed);

for (const live of [undefined, "long-poll", "sse"]) {
  for (const name of Object.keys(followers)) {
    await expectItemsAndFailure(name, { url, live });
    const running = await ledger();
    await expectItemsAndFailure(name, { url: running.url, live }, running.fail);
  }
  for (const method of ["json", "text", "body"]) {
    await assert.rejects((await open({ url, live }))[method](), failed);
  }
}

// Without a live mode the client makes one request, so its caller goes on until it is up to date.
const page = await open({ url, live: false });
assert.deepEqual(await page.json(), [1, 2, 3]);
assert.ok(!page.upToDate && !page.streamClosed);
await assert.rejects(open({ url, live: false, offset: page.offset }), failed);

console.log("Every reader threw");
