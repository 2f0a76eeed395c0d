// The list of agents.
import { agentHref, callHref, remember } from "../core/address.js";
import { get } from "../core/api.js";
import { h, link } from "../core/dom.js";
import { splitName } from "../core/format.js";
import { pagedList, searchField } from "../parts/paged-list.js";
import { badge, empty, heading } from "../parts/states.js";
import { table } from "../parts/table.js";

const PAGE_AGENTS = 25;

/** What an outside caller is told of a failure. */
const REFERENCE = /\b([0-9a-f]{32})-([0-9]+)\b/;

/** @type {import("../parts/table.js").Column<import("../core/shapes.js").Agent>[]} */
const COLUMNS = [
  [
    "Agent",
    ({ id, name, pause, busy, reason }) => {
      const why = pause ?? busy ?? reason;
      return [
        link(agentHref(id), h("code", {}, splitName(name).short)),
        why && h("p", { class: "why" }, why),
      ];
    },
  ],
  ["Application", ({ name }) => splitName(name).place, "wide-only tight"],
  [
    "Revision",
    ({ revision }) => String(revision || "–"),
    "wide-only number tight",
  ],
  ["Status", ({ status }) => badge(status), "tight"],
];

/** @type {import("../core/address.js").Page} */
export function agentsPage({ query, signal }) {
  const scope = {
    application: query.get("application"),
    environment: query.get("environment"),
    type: query.get("type"),
  };
  const search = searchField(
    "Search agents",
    query.get("search"),
    signal,
    changed,
  );
  const paused = h("input", { type: "checkbox", checked: query.has("paused") });
  paused.addEventListener("change", changed);
  const filter = () => ({
    ...scope,
    search: search.value,
    paused: paused.checked,
  });

  function nothing() {
    if (search.value) {
      return empty(
        "No agent matches",
        "The search looks for this text anywhere in an agent's name.",
      );
    }
    return paused.checked
      ? empty(
          "No agent is paused",
          "A pause shows once something has tried to run the agent.",
        )
      : empty(
          "No agents yet",
          "An agent appears when it is first called. Call one in the ",
          link("#/playground", "playground"),
          ".",
        );
  }

  const list = pagedList(
    signal,
    async (after, signal) => {
      const page = await get(
        "/v1/agents",
        { ...filter(), after, limit: PAGE_AGENTS },
        signal,
      );
      return { rows: page.agents, next: page.next };
    },
    (agents) => (agents.length > 0 ? table(COLUMNS, agents) : nothing()),
  );

  function changed() {
    const [, id, call] = REFERENCE.exec(search.value) ?? [];
    if (id) {
      location.hash = callHref({ id, call: Number(call) });
      return;
    }
    remember(filter());
    list.restart();
  }

  return [
    heading(
      "Agents",
      scope.type
        ? [
            h("span", {}, `Of type ${scope.type}`),
            link("#/agents", "Show all types"),
          ]
        : "Every stored agent, whether or not it is in memory.",
    ),
    h(
      "div",
      { class: "toolbar" },
      search,
      h("label", { class: "check" }, paused, "Paused only"),
    ),
    list.element,
  ];
}
