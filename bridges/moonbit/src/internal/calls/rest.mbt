///|
/// A request that lasted longer than connecting can was being served, even if a proxy then gave up on it.
const SERVED_MS : Double = 15_000

///|
/// Posts a request until it is answered. Repeating it is safe: it has an idempotency key, or it only creates.
async fn Endpoint::post(
  self : Endpoint,
  route : String,
  request : Map[String, Json],
  abort : @runtime.Abort?,
) -> Json {
  guard !is_aborted(abort) else { raise aborted() }
  let url = "\{self.url}/v1/agents/\{route}"
  let headers = [("Content-Type", "application/json")]
  let body = Json::object(request).stringify()
  let backoff = Backoff::new(self)
  let watchers = @node.Watchers::new()
  let mut outcome : Result[String, @runtime.AgentError]? = None
  let mut stop = () => ()
  fn conclude(result) {
    outcome = Some(result)
    watchers.check()
  }

  fn attempt() -> Unit {
    let began = @node.monotonic_ms()
    stop = @node.request(url, self.token, headers, body, answer => {
      let problem = match answer {
        Response(status=200, body~) => return conclude(Ok(body))
        Response(status~, body~) => self.refusal(status, body)
        Lost(reason) => lost(reason)
        Upgraded(socket, ..) => {
          socket.close()
          self.refusal(101, "")
        }
      }
      if answer is (Lost(_) | Response(status=504, ..)) &&
        @node.monotonic_ms() - began > SERVED_MS {
        backoff.reset()
      }
      match backoff.after(problem) {
        Ok(pause) => stop = @node.after(pause, attempt)
        Err(error) => conclude(Err(error))
      }
    })
  }

  let stop_listening = on_abort(abort, () => conclude(Err(aborted())))
  defer {
    stop_listening()
    stop()
  }
  attempt()
  watchers.until(() => outcome is Some(_))
  let text = outcome.unwrap().unwrap_or_error()
  guard @node.parse_json(text) is Some(json) else { raise garbled() }
  json
}

///|
fn garbled() -> @runtime.AgentError {
  let message = "The server's answer is not that of a Weir API"
  AgentError(kind=Failed, code="protocol-error", message~)
}
