import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";

export const weir = process.env.WEIR_ORIGIN;

/**
 * Runs `scenario` with a page of a site on another loopback origin than Weir's. `files` maps more of that site's paths
 * to their `type` and `body`. The script's argument is the browser's path.
 */
export async function inBrowser(files, scenario) {
  const server = createServer((request, response) => {
    const { type, body } = files[request.url] ?? {
      type: "text/html",
      body: "<!doctype html><title>Site</title><body>",
    };
    response.writeHead(200, { "Content-Type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const site = `http://localhost:${server.address().port}`;
  const browser = await chromium.launch({
    executablePath: process.argv[2],
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      // The browser's own services get no further than loopback.
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    ],
  });
  try {
    // The test's certificate is self-signed.
    const context = await browser.newContext({ ignoreHTTPSErrors: true });
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    await page.goto(site);
    await scenario(page, site);
  } finally {
    await browser.close();
    server.close();
  }
}

/** Has the JUnit test do something to the server, and waits until that is done. */
export async function ask(request) {
  console.log(request);
  await once(process.stdin.resume(), "data");
  process.stdin.pause();
}

/** Has the page follow `url` with a plain EventSource, kept in `sources`, and show the items in the list `#id`. */
export function follow(page, id, url) {
  return page.evaluate(
    ([id, url]) => {
      const list = document.body.appendChild(document.createElement("ol"));
      list.id = id;
      const source = new EventSource(`${url}?offset=-1&live=sse`);
      source.addEventListener("data", (event) => {
        for (const item of JSON.parse(event.data)) {
          list.appendChild(document.createElement("li")).textContent = item;
        }
      });
      (window.sources ??= []).push(source);
    },
    [id, url],
  );
}

/** Waits until the list `#id` has at least `count` items, and returns them all. */
export async function shown(page, id, count) {
  const items = page.locator(`#${id} li`);
  await items.nth(count - 1).waitFor();
  return items.allTextContents();
}

/** Waits until every EventSource of the page is in `state`: CONNECTING, OPEN or CLOSED. */
export function sourcesAre(page, state) {
  return page.waitForFunction(
    (state) =>
      window.sources.every(
        ({ readyState }) => readyState === EventSource[state],
      ),
    state,
  );
}

/** Has the page append JSON, and returns the status and the offset that the page can see. */
export function append(page, url, items, headers = {}) {
  return page.evaluate(
    async ([url, items, headers]) => {
      const response = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", ...headers },
        body: JSON.stringify(items),
      });
      const offset = response.headers.get("Stream-Next-Offset");
      return { status: response.status, offset };
    },
    [url, items, headers],
  );
}
