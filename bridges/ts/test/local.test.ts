import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Endpoint } from "../src/configuration.js";
import { post } from "../src/transport/rest.js";
import { loopback } from "./loopback.js";

function local(url: string, retryForMs?: number): Endpoint {
  process.env.WEIR_LOCAL_URL = url;
  return new Endpoint({ server: { type: "local" }, application: "a", environment: "e", retryForMs });
}

await test("a local server gets the token that is in its own file at the time", async (context) => {
  const shown: unknown[] = [];
  const { server } = await loopback(context, (request, response) => {
    shown.push(request.headers.authorization);
    response.end("{}");
  });
  const { port } = server.address() as AddressInfo;
  const state = (process.env.XDG_STATE_HOME = mkdtempSync(join(tmpdir(), "weir-state")));
  context.after(() => rmSync(state, { recursive: true }));
  const folder = join(state, "weir", "tokens");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "127.0.0.1-9881"), "of-another\n");

  const impatient = local(`http://localhost:${port}`, 0);
  await assert.rejects(post(impatient, "/", "{}"), { kind: "unavailable", message: /Start 'weir dev'/ });

  const endpoint = local(`http://localhost:${port}`);
  const waiting = post(endpoint, "/", "{}");
  writeFileSync(join(folder, `127.0.0.1-${port}`), "first\n");
  await waiting;
  writeFileSync(join(folder, `127.0.0.1-${port}`), "second\n");
  await post(endpoint, "/", "{}");
  assert.deepEqual(shown, ["Bearer first", "Bearer second"]);
});

await test("a local server is on loopback", () => {
  for (const host of ["weir.example", "localhost.example", "127.0.0.1.example", "192.0.2.1"]) {
    assert.throws(() => local(`http://${host}:9881`), /must be on loopback/);
  }
  assert.equal(local("https://localhost:7/a").url("/b").href, "https://localhost:7/a/b");
});
