///|
/// A connection after its upgrade.
#external
pub type Socket

///|
pub extern "js" fn Socket::listen(
  self : Socket,
  on_data : (Bytes) -> Unit,
  on_close : () -> Unit,
) -> Unit =
  #| (socket, onData, onClose) => {
  #|   socket.on("data", (it) => onData(new Uint8Array(it.buffer, it.byteOffset, it.length)));
  #|   socket.on("end", onClose).on("close", onClose);
  #| }

///|
pub extern "js" fn Socket::write(self : Socket, bytes : Bytes) -> Unit =
  #| (socket, bytes) => {
  #|   if (!socket.writableCorked) {
  #|     socket.cork();
  #|     process.nextTick(() => socket.uncork());
  #|   }
  #|   socket.write(bytes);
  #| }

///|
pub extern "js" fn Socket::set_reading(self : Socket, reading : Bool) -> Unit =
  #| (socket, reading) => { if (reading) socket.resume(); else socket.pause(); }

///|
/// Closes once the written bytes are out, or after a second.
pub extern "js" fn Socket::close(self : Socket) -> Unit =
  #| (socket) => {
  #|   socket.end(() => socket.destroy());
  #|   setTimeout(() => socket.destroy(), 1000).unref();
  #| }

///|
pub(all) enum Answer {
  Response(status~ : Int, body~ : String)
  /// `proper` tells whether the server answered the key, and chose the subprotocol and no extension.
  Upgraded(Socket, proper~ : Bool)
  Lost(String)
}

///|
pub(all) enum Token {
  Given(String)
  /// It is read for each request, since every start of a local server writes a new token.
  InFile(String)
}

///|
/// Posts a body, or without one asks for an upgrade. Answers once, unless the returned function is called first.
pub fn request(
  url : String,
  token : Token,
  headers : Array[(String, String)],
  body : String,
  on_answer : (Answer) -> Unit,
) -> () -> Unit {
  let mut wanted = true
  fn answer(answer : Answer) {
    if wanted {
      wanted = false
      on_answer(answer)
    } else if answer is Upgraded(socket, ..) {
      socket.close()
    }
  }

  let (given, file) = match token {
    Given(text) => (text, "")
    InFile(file) => ("", file)
  }
  let abort = send(
    url,
    given,
    file,
    FixedArray::from_array(headers.map(header => [header.0, header.1])),
    body,
    (status, body) => answer(Response(status~, body~)),
    (socket, proper) => answer(Upgraded(socket, proper~)),
    reason => answer(Lost(reason)),
  )
  () => {
    if wanted {
      wanted = false
      abort()
    }
  }
}

///|
/// Only connecting has a time limit. After that, TCP's probes notice a peer that is gone.
extern "js" fn send(
  url : String,
  token : String,
  token_file : String,
  pairs : FixedArray[FixedArray[String]],
  body : String,
  on_response : (Int, String) -> Unit,
  on_upgrade : (Socket, Bool) -> Unit,
  on_loss : (String) -> Unit,
) -> () -> Unit =
  #| (url, token, tokenFile, pairs, body, onResponse, onUpgrade, onLoss) => {
  #|   const stop = new AbortController();
  #|   const lose = (error) => onLoss(String(error.code ?? error.message));
  #|   const headers = Object.fromEntries(pairs);
  #|   const modules = [url.startsWith("https:") ? "node:https" : "node:http", "node:crypto", "node:stream/consumers", "node:fs"];
  #|   Promise.all(modules.map((name) => import(name))).then(([http, { createHash }, { text }, fs]) => {
  #|     try {
  #|       headers.Authorization = `Bearer ${token || fs.readFileSync(tokenFile, "utf8").trim()}`;
  #|     } catch {
  #|       return onLoss(`no local server has left its token in ${tokenFile}. Start 'weir dev' as this user and with`
  #|         + " the same XDG_STATE_HOME, or configure a custom server");
  #|     }
  #|     const request = http.request(url, { method: body ? "POST" : "GET", headers, signal: stop.signal, timeout: 10000 });
  #|     request.on("timeout", () => request.socket.connecting && request.destroy(new Error("ETIMEDOUT")));
  #|     request.on("socket", (socket) => socket.setKeepAlive(true, 15000));
  #|     request.on("error", lose);
  #|     request.on("response", (it) => text(it).then((answer) => onResponse(it.statusCode, answer), lose));
  #|     request.on("upgrade", ({ headers: got }, socket, head) => {
  #|       socket.on("error", () => socket.destroy()).setTimeout(0).setNoDelay().unshift(head);
  #|       const proof = createHash("sha1").update(headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
  #|       onUpgrade(socket, got["sec-websocket-accept"] === proof.digest("base64")
  #|         && got["sec-websocket-protocol"] === headers["Sec-WebSocket-Protocol"]
  #|         && !got["sec-websocket-extensions"]);
  #|     });
  #|     request.end(body);
  #|   }).catch(lose);
  #|   return () => stop.abort();
  #| }
