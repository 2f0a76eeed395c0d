// Sessions across a kill, and across a data folder that is put back to an earlier copy.
import assert from "node:assert/strict";
import { History } from "./client/history.js";
import { record, s32, stream, string } from "./client/values.js";
import {
  Call,
  ask,
  conclude,
  payloads,
  pipe,
  range,
  refused,
  shouted,
  test,
} from "./harness.js";

test("sessions survive a kill, and a restored folder knows tokens from its future", async () => {
  const resumed = await shouted(["a", "b"]);
  const replayed = await shouted(["a"]);
  const overtaken = await shouted(["a"]);
  const stale = overtaken.call.resumption("takeover");
  const takeover = (await overtaken.call.takeover()).request;

  const nested = await pipe("Pipes.shoutFolders");
  const lines = stream();
  nested.connection.item(nested.input, record(string("f"), lines));
  await nested.connection.until(
    () => nested.output.next === 1 && nested.input.acknowledged === 1,
  );
  nested.connection.item(nested.connection.input(lines), string("a"));
  await nested.connection.flushed(nested.connection.input(lines));

  const ending = await shouted(["a"]);
  const endingTokenOfTheCopy = ending.call.sessionToken;

  const finished = new Call("Pipes.count", [s32(2)]);
  await finished.items();

  const greeter = new Call("Greeter.greet");
  await greeter.items();

  const ticking = new Call("Pipes.tick");
  const ticker = await ticking.start();
  const ticks = await ticker.resultStream();
  await ticker.until(() => ticks.next >= 2);
  const tokenOfTheCopy = resumed.call.sessionToken;

  await ask("kill, copy the data and restart");
  assert.equal(await ticker.closed(), 1006);

  // No socket outlives its server, so a plain resume is accepted at once.
  const resume = (call, cursors) =>
    call.attach(call.resumption("resume", cursors));
  const second = await resume(resumed.call, [resumed.output.cursors[0]]);
  second.item(second.input(resumed.source), string("b"), 1);
  assert.deepEqual(await conclude(second, resumed.source, "c"), ["B", "C"]);
  assert.deepEqual(await resumed.call.notes(), ["shout"]);

  await refused(stale, "stale-session");
  for (const [{ call, source }, request] of [
    [replayed, replayed.call.request],
    [overtaken, takeover],
  ]) {
    const replay = await call.attach(request);
    await replay.until(() => replay.revoked);
    assert.deepEqual(await conclude(await resume(call), source, "b"), [
      "A",
      "B",
    ]);
  }

  const folders = await resume(nested.call, nested.output.cursors);
  folders.item(folders.input(lines), string("b"));
  folders.end(folders.input(lines));
  folders.end(folders.input(nested.source));
  await folders.succeeds();
  assert.deepEqual(
    payloads(folders.output(nested.output.items[0].value.fields[1])),
    ["A", "B"],
  );

  const again = await resume(finished);
  await again.succeeds();
  assert.deepEqual(payloads(await again.resultStream()), [0, 1]);

  const tickerAfter = await resume(ticking, [ticks.cursors.at(-1)]);
  const ticksAfter = await tickerAfter.resultStream();
  await tickerAfter.until(() => ticksAfter.items.length >= 5);
  tickerAfter.cancel(ticksAfter, "cancelled");
  await tickerAfter.succeeds();
  assert.deepEqual(
    [...payloads(ticks), ...payloads(ticksAfter)],
    range(ticksAfter.next),
  );

  const ended = await resume(ending.call);
  await conclude(ended, ending.source);

  const unborn = await shouted([]);
  await ask("kill, restore the copy and restart with a changed greeter");

  // That agent's code no longer fits its stored fields, so it is paused.
  await refused(
    new Call("Greeter.greet", [], { agent: greeter.agent }).request,
    "internal-error",
  );

  await refused(resumed.call.resumption("resume"), "future-session");
  await refused(unborn.call.resumption("resume"), "token-invalid");
  const { cursors, endCursor } = await second.resultStream();
  resumed.call.sessionToken = tokenOfTheCopy;
  for (const cursor of [cursors.at(-1), endCursor]) {
    await refused(
      resumed.call.resumption("resume", [cursor]),
      "invalid-cursor",
    );
  }
  // The output grows past those cursors again, with other items.
  const { references } = resumed.call.history;
  resumed.call.history = Object.assign(new History(), { references });
  const regrown = await resume(resumed.call);
  regrown.item(regrown.input(resumed.source), string("x"));
  assert.deepEqual(await conclude(regrown, resumed.source, "y"), [
    "A",
    "B",
    "X",
    "Y",
  ]);
  await refused(
    resumed.call.resumption("resume", [cursors.at(-1)]),
    "invalid-cursor",
  );
  // Another call gets the number of the one that was lost.
  const successor = new Call("Pipes.count", [s32(1)], {
    agent: unborn.call.agent,
  });
  await successor.items();
  await refused(unborn.call.resumption("takeover"), "token-invalid");

  // The copy has all of this output's items, and lacks only its terminal.
  ending.call.sessionToken = endingTokenOfTheCopy;
  await refused(
    ending.call.resumption("resume", [(await ended.resultStream()).endCursor]),
    "invalid-cursor",
  );
});
