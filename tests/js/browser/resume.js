// A plain EventSource follows a slot through two kills of the server, and stops by itself once the stream has ended.
import assert from "node:assert/strict";
import {
  append,
  ask,
  follow,
  inBrowser,
  shown,
  sourcesAre,
  weir,
} from "./harness.js";

const slots = `${weir}/feeds/resume/numbered/invocations/s/streams`;

await inBrowser({}, async (page) => {
  const expected = [];
  async function send(items, headers) {
    assert.equal(
      (await append(page, `${slots}/input`, items, headers)).status,
      204,
    );
    items.forEach((item) => expected.push(`${expected.length + 1} ${item}`));
  }
  async function pageShowsAll() {
    assert.deepEqual(await shown(page, "feed", expected.length), expected);
  }

  const statuses = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "eventsource")
      statuses.push(response.status());
  });

  await send(["before", "the page"]);
  await follow(page, "feed", `${slots}/$result`);
  for (const round of [1, 2]) {
    await pageShowsAll();
    await send(["live"]);
    await pageShowsAll();
    // The kill races with the delivery of these.
    await send(["just before", "the kill"]);
    await ask(`kill ${round}`);
    await sourcesAre(page, "CONNECTING");
    await ask(`restart ${round}`);
    await send(["after", "the restart"]);
  }
  await pageShowsAll();
  await send(["last"], { "Stream-Closed": "true" });

  // The page never calls close(), and a CLOSED EventSource never connects again.
  await sourcesAre(page, "CLOSED");
  await pageShowsAll();
  // A failure would have closed it too, so this asks how the server answered.
  assert.deepEqual(statuses, [200, 200, 200, 204]);
  console.log(`Showed ${expected.length} items once`);
});
