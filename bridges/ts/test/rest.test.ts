import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { inspect } from "node:util";
import { AgentType } from "../src/agent.js";
import * as codec from "../src/codec/index.js";
import { Endpoint, type Server } from "../src/configuration.js";
import type { EphemeralResult } from "../src/index.js";
import { loopback, TOKEN } from "./loopback.js";

const ANSWER = JSON.stringify({ agentId: { agentId: "Probe()" }, result: { value: { kind: "bool", value: true } } });

function endpointOf(server: Server): Endpoint {
  return new Endpoint({ server, application: "a", environment: "e" });
}

await test("a request is repeated as it is until it has an answer", async (context) => {
  const statuses = [408, 429, 0, 502, 503, 504, 200];
  const requests = new Set<string>();
  const { agent } = await loopback(context, (request, response) => {
    void text(request).then((body) => {
      requests.add(`${request.url} ${request.headers.authorization} ${body}`);
      const status = statuses.shift();
      return status ? response.writeHead(status).end(ANSWER) : response.destroy();
    });
  });
  const { value, idempotencyKey } = await agent.method<[], EphemeralResult<boolean>>("m", [], codec.bool)();
  assert.deepEqual([value, statuses, requests.size], [true, [], 1]);
  assert.match([...requests].join(), RegExp(`^/prefix/v1/agents/invoke-agent Bearer ${TOKEN} .*${idempotencyKey}`));
});

await test("a call gives up on an unavailable server, and shows no token", async (context) => {
  const { agent } = await loopback(context, (_, response) => response.writeHead(503).end(TOKEN), 20);
  const method = agent.method("m", []);
  const shown = inspect([await method().catch((error: unknown) => error), agent], { depth: null, showHidden: true });
  assert.match(shown, /kind: 'unavailable'/);
  assert.ok(!shown.includes(TOKEN));
});

await test("aborting ends the wait", async (context) => {
  const { agent, server } = await loopback(context);
  const controller = new AbortController();
  const call = agent.method("m", []).abortable(controller.signal);
  await once(server, "request");
  controller.abort("enough");
  await assert.rejects(call, { kind: "cancelled", cause: "enough" });
});

await test("arguments and results that do not fit are errors of different kinds", async (context) => {
  const { agent } = await loopback(context, (_, response) => response.end(ANSWER));
  const method = agent.method("m", [["count", codec.u8]], codec.string);
  await assert.rejects(method(-1), { kind: "refused", message: /^Probe\.m: .*\$\.count: / });
  await assert.rejects(method.schedule(new Date(NaN), 1), { kind: "refused" });
  await assert.rejects(method(1), { kind: "failed", code: "invalid-value" });
});

await test("naming an agent needs a configuration", async () => {
  const named = new AgentType({ name: "Probe", id: [] }).get({ id: [] }, (agent) => agent);
  await assert.rejects(named, { kind: "refused", message: /configure\(\)/ });
});

await test("servers are found in the environment", () => {
  delete process.env.WEIR_LOCAL_URL;
  delete process.env.WEIR_CLOUD_URL;
  assert.equal(endpointOf({ type: "local" }).url("/x").href, "http://127.0.0.1:9881/x");
  assert.throws(() => endpointOf({ type: "cloud", token: TOKEN }), /WEIR_CLOUD_URL/);
  process.env.WEIR_CLOUD_URL = "https://weir.example/api";
  assert.equal(endpointOf({ type: "cloud", token: TOKEN }).url("/x").href, "https://weir.example/api/x");
});

await test("a wrong URL or token is refused without being quoted", () => {
  const servers = [
    { url: `http://user:${TOKEN}@weir.example`, token: "t" },
    { url: TOKEN, token: "t" },
    { url: "http://weir.example", token: `${TOKEN}\n` },
  ];
  for (const server of servers) {
    assert.throws(
      () => endpointOf({ type: "custom", ...server }),
      (error) => inspect(error).includes("invalid-configuration") && !inspect(error).includes(TOKEN),
    );
  }
});
