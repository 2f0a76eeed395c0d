// Shows the page that the address names, or the sign-in form.
import { currentAddress } from "./core/address.js";
import { listenForShortcuts } from "./core/shortcuts.js";
import { applyTheme } from "./core/theme.js";
import { onTokenChange, takeTokenFromLink, token } from "./core/token.js";
import { agentPage } from "./pages/agent.js";
import { agentsPage } from "./pages/agents.js";
import { applicationsPage } from "./pages/applications.js";
import { callPage } from "./pages/call.js";
import { metricsPage } from "./pages/metrics.js";
import { playgroundPage } from "./pages/playground.js";
import { signInPage } from "./pages/sign-in.js";
import { streamPage, streamsPage } from "./pages/streams.js";
import { frame } from "./parts/frame.js";
import { holdNotice } from "./parts/hold.js";
import { empty, heading } from "./parts/states.js";
import { link } from "./core/dom.js";

/** @type {[RegExp, import("./core/address.js").Page][]} */
const PAGES = [
  [/^\/$/, applicationsPage],
  [/^\/agents$/, agentsPage],
  [/^\/agents\/([0-9a-f]{32})(?:\/(journal|forks))?$/, agentPage],
  [/^\/agents\/([0-9a-f]{32})\/calls\/(\d+)$/, callPage],
  [/^\/streams$/, streamsPage],
  [/^\/streams\/view$/, streamPage],
  [/^\/playground$/, playgroundPage],
  [/^\/metrics$/, metricsPage],
];

let visit = new AbortController();

/** @param {AbortSignal} signal */
function content(signal) {
  const { path, query } = currentAddress();
  for (const [pattern, page] of PAGES) {
    const match = pattern.exec(path);
    if (match) {
      return page({ parts: match.slice(1), query, signal });
    }
  }
  return [
    heading("No such page"),
    empty(
      "The console has nothing at this address",
      link("#/", "Go to the applications"),
    ),
  ];
}

function show() {
  visit.abort();
  visit = new AbortController();
  takeTokenFromLink();
  document.body.replaceChildren(
    ...(token()
      ? frame([holdNotice(visit.signal), ...content(visit.signal)])
      : [signInPage()]),
  );
  scrollTo(0, 0);
  const first =
    document.querySelector("[autofocus]") ?? document.querySelector("main");
  if (first instanceof HTMLElement) {
    first.focus({ preventScroll: true });
  }
}

applyTheme();
listenForShortcuts();
onTokenChange(show);
addEventListener("hashchange", show);
show();
