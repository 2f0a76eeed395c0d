// The JSON of the admin API, for the type checker.

/** @typedef {import("../schema/graph.js").Graph} Graph */
/** @typedef {{ name: string, parameters: Graph, result?: Graph, streaming: boolean }} Method */
/** @typedef {{ application: string, environment: string, name: string, ephemeral: boolean, constructor: Graph, methods: Method[] }} AgentType */
/** @typedef {{ revision: number, deployedAt: string, loaded: boolean }} Revision */
/** @typedef {{ application: string, environment: string, current: number, revisions: Revision[] }} Deployment */
/** @typedef {{ nodes: { address?: string, state: string, partitions: number }[], unownedPartitions: number }} Cluster */

/** @typedef {{ id: string, name: string }} AgentRef */
/** @typedef {AgentRef & { revision: number, status: string, pause?: string, busy?: string, upgrade?: string, reason?: string }} Agent */
/** @typedef {Agent & { type: string, calls: Call[], earlier?: number, forks: AgentRef[], forkCount: number, forkOf?: AgentRef }} AgentDetails */

/** @typedef {{ id: string, call: number }} CallRef */
/** @typedef {{ call: number, method: string, state: string, startedAt?: string, session?: string, via?: string, streams: CallStream[] }} Call */

/** @typedef {{ length: number, ending?: string, error?: string }} Head */
/** @typedef {Head & { index: number, name: string, kind: string, slot: boolean, bytes: boolean }} CallStream */
/** @typedef {Head & { path: string, contentType: string }} PlainStream */
/** @typedef {Head & { from: number, to: number, offset: string, items?: { json: string, cutFrom?: number }[], bytes?: string }} Stretch */

/** @typedef {{ page: number, at: string, kind: string, text: string, detail?: string }} JournalEntry */
/** @typedef {{ first: number, end: number, from: number, next: number, entries: JournalEntry[] }} Journal */

export {};
