///|
const MESSAGE_BYTES_MAX : Int = 33554432

///|
const PING_EVERY_MS : Int = 5000

///|
/// How many pings in a row may pass with nothing from the server, before it counts as gone.
const SILENT_PINGS_MAX : Int = 9

///|
/// One connection, from its upgrade on. It only gathers bytes, and its owner takes messages when it has room.
priv struct WebSocket {
  parser : @frames.Parser
  mut socket : @node.Socket?
  /// Why nothing more will arrive. Earlier messages may still be in the parser.
  mut ended : @runtime.AgentError?
  mut reading : Bool
  mut silent_pings : Int
  mut stop_upgrade : () -> Unit
  mut stop_timer : () -> Unit
  on_change : () -> Unit
}

///|
fn WebSocket::open(endpoint : Endpoint, on_change : () -> Unit) -> WebSocket {
  let self = {
    parser: @frames.Parser::new(MESSAGE_BYTES_MAX),
    socket: None,
    ended: None,
    reading: true,
    silent_pings: 0,
    stop_upgrade: () => (),
    stop_timer: () => (),
    on_change,
  }
  let headers = [
    ("Connection", "Upgrade"),
    ("Upgrade", "websocket"),
    ("Sec-WebSocket-Version", "13"),
    ("Sec-WebSocket-Key", @base64.encode(@node.random_bytes(16))),
    ("Sec-WebSocket-Protocol", "golem.agent-invocation.v1"),
  ]
  let url = "\{endpoint.url}/v1/agents/invoke-agent-session"
  self.stop_upgrade = @node.request(url, endpoint.token, headers, "", answer => {
    match answer {
      Upgraded(socket, proper=true) => self.adopt(socket)
      Upgraded(socket, proper=false) => {
        socket.close()
        self.end(garbled())
      }
      Response(status~, body~) => self.end(endpoint.refusal(status, body))
      Lost(reason) => self.end(lost(reason))
    }
  })
  self.keep_alive()
  self
}

///|
fn WebSocket::adopt(self : WebSocket, socket : @node.Socket) -> Unit {
  self.socket = Some(socket)
  socket.listen(
    bytes => {
      self.silent_pings = 0
      self.parser.feed(bytes)
      (self.on_change)()
    },
    () => self.end(lost("the connection was lost")),
  )
  (self.on_change)()
}

///|
fn WebSocket::end(self : WebSocket, reason : @runtime.AgentError) -> Unit {
  if self.ended is None {
    self.ended = Some(reason)
    (self.stop_timer)()
    (self.on_change)()
  }
}

///|
/// Pings also go out while nothing is read, so that the server keeps the connection. No answer is expected then.
fn WebSocket::keep_alive(self : WebSocket) -> Unit {
  self.stop_timer = @node.after(PING_EVERY_MS, () => {
    self.silent_pings = if self.reading { self.silent_pings + 1 } else { 0 }
    if self.silent_pings > SILENT_PINGS_MAX {
      self.end(lost("the server stopped answering"))
    } else {
      self.send(Ping(b""))
      self.keep_alive()
    }
  })
}

///|
fn WebSocket::send(self : WebSocket, message : @frames.Message) -> Unit {
  if self.socket is Some(socket) && self.ended is None {
    socket.write(message.to_frame(@node.random_bytes(4)))
  }
}

///|
fn WebSocket::set_reading(self : WebSocket, reading : Bool) -> Unit {
  if reading != self.reading && self.socket is Some(socket) {
    self.reading = reading
    socket.set_reading(reading)
  }
}

///|
/// Returns the next message of the session, if one has arrived.
fn WebSocket::next(
  self : WebSocket,
) -> @session.ServerMessage? raise @session.Violation {
  for ;; {
    let message = self.parser.next() catch {
      BadFrame(how) => raise Violation(how)
    }
    match message {
      None => return None
      Some(Text(text)) => return Some(@session.decode_text(text))
      Some(Binary(bytes)) => return Some(@session.decode_binary(bytes))
      Some(Ping(bytes)) => self.send(Pong(bytes))
      Some(Pong(_)) => ()
      Some(Close(code)) => {
        // This is a better reason than the loss of the socket, which may have been noticed first.
        self.ended = Some(closed_with(code))
        return None
      }
    }
  }
}

///|
/// Sending the same again cannot help if the server found it malformed or too large.
fn closed_with(code : Int) -> @runtime.AgentError {
  let message = "The server closed the connection with code \{code}"
  match code {
    1002 | 1003 | 1007 =>
      AgentError(kind=Failed, code="protocol-error", message~)
    1009 => AgentError(kind=Failed, code="resource-exhausted", message~)
    _ => lost(message)
  }
}

///|
fn WebSocket::close(self : WebSocket) -> Unit {
  (self.stop_upgrade)()
  (self.stop_timer)()
  self.send(Close(@frames.NORMAL_CLOSURE))
  self.ended = Some(lost("the connection was closed"))
  if self.socket is Some(socket) {
    socket.close()
  }
}
