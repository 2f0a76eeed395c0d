import { WeirError } from "./errors.js";
import { localServer, readToken } from "./local.js";

export type Server =
  /** `WEIR_LOCAL_URL`, or else `http://localhost:9881`, with the token that this user's `weir dev` has left. */
  | { type: "local" }
  /** The URL in `WEIR_CLOUD_URL`. */
  | { type: "cloud"; token: string }
  /** A server's API port, perhaps under a proxy's path. */
  | { type: "custom"; url: string | URL; token: string };

export interface Configuration {
  server: Server;
  application: string;
  environment: string;

  /** For how many milliseconds the server may be unavailable before a call gives up. The default is a minute. */
  retryForMs?: number | undefined;
}

const LOCAL_URL = "http://localhost:9881";

/** A checked configuration. The token is private, so that no inspection shows it. */
export class Endpoint {
  readonly application: string;
  readonly environment: string;
  readonly retryForMs: number;
  readonly #base: string;
  readonly #token: () => string;

  constructor({ server, application, environment, retryForMs = 60_000 }: Configuration) {
    this.application = application;
    this.environment = environment;
    this.retryForMs = retryForMs;
    const base = baseOf(urlOf(server));
    if (server.type === "local") {
      const local = localServer(base);
      if (!local) {
        throw invalid("WEIR_LOCAL_URL must be on loopback. For any other server, configure a custom one");
      }
      this.#base = baseOf(local.url.href);
      this.#token = () => readToken(local.tokenFile);
    } else {
      const { token } = server;
      if (typeof token !== "string" || !/^[!-~]+$/.test(token)) {
        throw invalid("The token must be printable ASCII without spaces");
      }
      this.#base = base;
      this.#token = () => token;
    }
    if (!(retryForMs >= 0)) {
      throw invalid("retryForMs must be zero or more");
    }
  }

  url(path: string): URL {
    return new URL(this.#base + path);
  }

  /** Throws an error of the kind `unavailable` while a local server has left no token. */
  headers(): Record<string, string> {
    return { authorization: `Bearer ${this.#token()}` };
  }
}

function urlOf(server: Server): string {
  switch (server.type) {
    case "local":
      return process.env.WEIR_LOCAL_URL || LOCAL_URL;
    case "cloud":
      if (!process.env.WEIR_CLOUD_URL) {
        throw invalid("Set WEIR_CLOUD_URL to the URL of your server, or configure a custom one");
      }
      return process.env.WEIR_CLOUD_URL;
    case "custom":
      return String(server.url);
    default:
      throw invalid("The server's type must be local, cloud or custom");
  }
}

/** The URL is never quoted, since a wrong one may hold a secret. */
function baseOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw invalid("The server's URL must be http or https, without a user, a query or a fragment");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

function invalid(message: string): WeirError {
  return new WeirError("refused", "invalid-configuration", message);
}
