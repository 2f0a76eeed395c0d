import type { Endpoint } from "../configuration.js";
import { messageOf, WeirError } from "../errors.js";
import { type Invocation, type Limits, SessionState } from "../state/session-state.js";
import { Backoff } from "../transport/backoff.js";
import { lost } from "../transport/failures.js";
import { SessionSocket } from "../transport/socket.js";

const LIMITS: Limits = { unacknowledgedBytes: 8 << 20, undeliveredBytes: 16 << 20 };

/** A connection that was attached so long has worked, even if the session had nothing to say. */
const STEADY_MS = 1000;

interface Waiter {
  readonly condition: () => boolean;
  readonly wake: () => void;
}

/** Keeps a session connected until it is over, and lets its readers and writers wait on its state. */
export class Session {
  readonly state: SessionState;

  /** What an input's source threw first. It is the likely cause of a failure that comes back. */
  sourceFailure: unknown;

  readonly #endpoint: Endpoint;
  readonly #backoff: Backoff;
  readonly #waiters = new Set<Waiter>();
  readonly #over = new AbortController();
  #socket: SessionSocket | undefined;
  #opened = false;

  constructor(endpoint: Endpoint, invocation: Invocation) {
    this.state = new SessionState(invocation, LIMITS);
    this.#endpoint = endpoint;
    this.#backoff = new Backoff(endpoint.retryForMs);
  }

  /** Returns once the session is over. A failure goes into the state. */
  async run(): Promise<void> {
    try {
      while (!this.state.isOver) {
        await this.#backoff.pauseAfter(await this.#connect().catch(ifOurs), this.#over.signal);
      }
    } catch (error) {
      this.state.fail(
        error instanceof WeirError ? error : new WeirError("failed", "internal-error", messageOf(error), error),
      );
      this.changed();
    }
  }

  /** Acts on the state, and has to follow every change to it. */
  changed(): void {
    const { state } = this;
    for (let frame = state.poll(); frame !== undefined; frame = state.poll()) {
      this.#socket?.send(frame);
    }
    this.#socket?.setPaused(state.link === "attached" && state.outputs.isFull);
    if (state.isOver) {
      this.#over.abort();
    }
    if (state.isOver || (this.#opened && state.link === "none")) {
      this.#socket?.close(lost(state.interruption));
    }
    for (const waiter of this.#waiters) {
      if (waiter.condition()) {
        waiter.wake();
      }
    }
  }

  /** Returns whether the condition held in time. It may have stopped holding since. */
  until(condition: () => boolean, timeoutMs?: number): Promise<boolean> {
    if (condition()) {
      return Promise.resolve(true);
    }
    return new Promise((resolve) => {
      const end = (held: boolean): void => {
        this.#waiters.delete(waiter);
        clearTimeout(timer);
        resolve(held);
      };
      const waiter: Waiter = { condition, wake: () => end(true) };
      const timer = timeoutMs === undefined ? undefined : setTimeout(end, timeoutMs, false);
      this.#waiters.add(waiter);
    });
  }

  /** Returns why the connection ended. */
  #connect(): Promise<WeirError> {
    const { state } = this;
    const { progress } = state;
    let attachedAt = Infinity;
    return new Promise((resolve) => {
      this.#socket = new SessionSocket(this.#endpoint, {
        opened: () => {
          this.#opened = true;
          this.#socket?.send(state.connect());
        },
        received: (frame) => {
          state.receive(frame);
          if (state.link === "attached" && attachedAt === Infinity) {
            attachedAt = performance.now();
          }
          this.changed();
        },
        closed: (why) => {
          this.#socket = undefined;
          this.#opened = false;
          state.disconnect();
          if (state.progress !== progress || performance.now() - attachedAt > STEADY_MS) {
            this.#backoff.reset();
          }
          resolve(why);
        },
      });
    });
  }
}

/** A socket may fail before it connects, as it does without a token. */
function ifOurs(error: unknown): WeirError {
  if (error instanceof WeirError) {
    return error;
  }
  throw error;
}
