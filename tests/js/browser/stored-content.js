// What a plain stream holds does not run in a browser, though the same bytes do when an ordinary site serves them.
import assert from "node:assert/strict";
import { inBrowser, weir } from "./harness.js";

const code = `document.documentElement.setAttribute("data-ran", "")`;
const files = {
  "/page.html": {
    type: "text/html",
    body: `<!doctype html><p id="stored">Stored</p><script>${code}</script>`,
  },
  "/image.svg": {
    type: "image/svg+xml",
    body: `<svg xmlns="http://www.w3.org/2000/svg"><g id="stored"/><script>${code}</script></svg>`,
  },
  "/script.js": { type: "text/javascript", body: code },
};

const ran = (frame) =>
  frame.evaluate(() => document.documentElement.hasAttribute("data-ran"));

/** A document that never arrived would not run either, so this insists on its content. */
async function documentRan(frame) {
  assert.ok(
    await frame.evaluate(() => document.getElementById("stored") !== null),
    `${frame.url()} was not shown`,
  );
  return ran(frame);
}

/** Adds an element to the page, and waits until it has loaded or failed to. */
function load(page, tag, properties) {
  return page.evaluate(
    ([tag, properties]) =>
      new Promise((settle) => {
        const handlers = { onload: () => settle(), onerror: () => settle() };
        document.body.append(
          Object.assign(document.createElement(tag), properties, handlers),
        );
      }),
    [tag, properties],
  );
}

async function opened(page, url) {
  await page.goto(url);
  return documentRan(page.mainFrame());
}

async function framed(page, src) {
  await load(page, "iframe", { src });
  return documentRan(await (await page.$("iframe")).contentFrame());
}

const script = (properties) => async (page, src) => {
  await load(page, "script", { src, ...properties });
  return ran(page);
};

const uses = [
  ["opened", "/page.html", opened],
  ["opened", "/image.svg", opened],
  ["framed", "/page.html", framed],
  ["framed", "/image.svg", framed],
  ["a script", "/script.js", script({})],
  // These two ask with CORS, which the server grants, so Cross-Origin-Resource-Policy does not stop them.
  ["a CORS script", "/script.js", script({ crossOrigin: "anonymous" })],
  ["a module", "/script.js", script({ type: "module" })],
];

const streams = `${weir}/v1/stream`;
for (const [path, { type, body }] of Object.entries(files)) {
  const response = await fetch(streams + path, {
    method: "PUT",
    headers: { "Content-Type": type },
    body,
  });
  assert.equal(response.status, 201);
}

await inBrowser(files, async (page, site) => {
  for (const [how, path, runs] of uses) {
    await page.goto(site);
    assert.equal(
      await runs(page, site + path),
      true,
      `The control ${path} did not run (${how})`,
    );

    await page.goto(site);
    const fetched = await page.evaluate(
      async (url) => (await fetch(url)).text(),
      streams + path,
    );
    assert.equal(fetched, files[path].body);
    assert.equal(
      await runs(page, streams + path),
      false,
      `The stream ${path} ran (${how})`,
    );
  }
  console.log(`Nothing ran in ${uses.length} uses`);
});
