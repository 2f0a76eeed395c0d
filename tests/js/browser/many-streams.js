// A page of another origin follows more streams at once than the six connections of HTTP/1.1 would allow.
import assert from "node:assert/strict";
import {
  append,
  follow,
  inBrowser,
  shown,
  sourcesAre,
  weir,
} from "./harness.js";

const feeds = Array.from({ length: 10 }, (_, i) => `feed${i}`);
const slots = (feed, method = "numbered") =>
  `${weir}/feeds/${feed}/${method}/invocations/s/streams`;

await inBrowser({}, async (page) => {
  const followed = [];
  const devTools = await page.context().newCDPSession(page);
  devTools.on("Network.responseReceived", ({ type, response }) => {
    if (type === "EventSource") followed.push(response);
  });
  await devTools.send("Network.enable");

  for (const feed of feeds) {
    await append(page, `${slots(feed)}/input`, [`${feed} stored`]);
    await follow(page, feed, `${slots(feed)}/$result`);
  }
  await sourcesAre(page, "OPEN");

  for (const feed of feeds) {
    const { status, offset } = await append(page, `${slots(feed)}/input`, [
      `${feed} live`,
    ]);
    assert.equal(status, 204);
    assert.ok(offset, "The page cannot read Stream-Next-Offset");
    assert.deepEqual(await shown(page, feed, 2), [
      `1 ${feed} stored`,
      `2 ${feed} live`,
    ]);
  }

  // One response for each feed: none of them made room for another by reconnecting.
  assert.deepEqual(
    followed.map(({ protocol, securityDetails }) => [
      protocol,
      securityDetails?.protocol,
    ]),
    feeds.map(() => ["h2", "TLS 1.3"]),
  );
  // The control: it is the endpoint's `cors` that lets the page in.
  await assert.rejects(
    append(page, `${slots("feed0", "no-cors")}/input`, ["refused"]),
    /Failed to fetch/,
  );
  console.log(`Followed ${feeds.length} streams`);
});
