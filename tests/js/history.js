// Reads histories of several mebibytes with the Durable Streams client, in the ways that the docs give.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { stream } from "@durable-streams/client";

async function written(items) {
  const url = `${process.env.WEIR_ORIGIN}/pipes/${randomUUID()}/echo/invocations/s/streams/input`;
  for (let from = 0; from < items.length; from += 4000) {
    const { status } = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(items.slice(from, from + 4000)),
    });
    assert.equal(status, 204);
  }
  return url;
}

const items = Array.from({ length: 4000 }, (_, i) => `${i} ${"é".repeat(600)}`);
const response = await stream({ url: await written(items), live: false });
assert.deepEqual(await response.json(), items);
assert.equal(response.upToDate, true);

// More than the client's json() takes in one response.
const tokens = Array.from({ length: 160_000 }, (_, i) => `token number ${i}`);
const url = await written(tokens);
const streamed = [];
for await (const token of (await stream({ url, live: false })).jsonStream()) {
  streamed.push(token);
}
assert.deepEqual(streamed, tokens);
assert.deepEqual(
  await (await stream({ url, headers: { Prefer: "paged" } })).json(),
  tokens,
);

console.log(`Read ${items.length} items at once`);
