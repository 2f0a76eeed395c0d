// Reads a history of several mebibytes once, as the Durable Streams client does when it is not told to follow.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { stream } from "@durable-streams/client";

const url = `${process.env.WEIR_ORIGIN}/pipes/${randomUUID()}/echo/invocations/s/streams/input`;
const items = Array.from({ length: 4000 }, (_, i) => `${i} ${"é".repeat(600)}`);
const { status } = await fetch(url, {
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(items),
});
assert.equal(status, 204);

const response = await stream({ url, live: false });
assert.deepEqual(await response.json(), items);
assert.equal(response.upToDate, true);
console.log(`Read ${items.length} items at once`);
