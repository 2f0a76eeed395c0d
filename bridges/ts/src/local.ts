/** A server on loopback leaves a token for its user's programs in a file, which is named by its address and port. */

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { WeirError } from "./errors.js";

export interface LocalServer {
  url: URL;
  tokenFile: string;
}

/** Returns nothing for a URL that is not on loopback. */
export function localServer(named: string): LocalServer | undefined {
  const url = new URL(named);
  const address = /^(.*\.)?localhost$/.test(url.hostname) ? "127.0.0.1" : url.hostname;
  if (!/^(127(\.\d+){3}|\[::1])$/.test(address)) {
    return undefined;
  }
  const secure = url.protocol === "https:";
  if (!secure) {
    // Another user could listen on the other address of localhost, which only a certificate would show.
    url.hostname = address;
  }
  const state = process.env.XDG_STATE_HOME || join(homedir(), ".local", "state");
  return { url, tokenFile: join(state, "weir", "tokens", `${address}-${url.port || (secure ? 443 : 80)}`) };
}

/** Is called for each request, since every start of the server writes a new token. */
export function readToken(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    const advice = "Start 'weir dev' as this user and with the same XDG_STATE_HOME, or configure a custom server";
    throw new WeirError("unavailable", "no-token", `No local server has left its token in ${file}. ${advice}`, error);
  }
}
