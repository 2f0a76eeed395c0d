///|
/// What `configure` was told.
priv struct Endpoint {
  url : String
  token : @node.Token
  application : String
  environment : String
  retry_for_ms : Int
}

///|
const LOCAL_URL : String = "http://localhost:9881"

///|
/// Returns the base URL and the token. No error quotes either, since a URL may hold a password.
fn locate(
  server : @runtime.Server,
) -> (String, @node.Token) raise @runtime.AgentError {
  let (url, token) = match server {
    Local =>
      match @node.variable("WEIR_LOCAL_URL") {
        "" => (LOCAL_URL, None)
        url => (url, None)
      }
    Cloud(token) =>
      match @node.variable("WEIR_CLOUD_URL") {
        "" =>
          raise misconfigured("Set WEIR_CLOUD_URL to the cloud server's URL")
        url => (url, Some(token))
      }
    Custom(url, token) => (url, Some(token))
  }
  let base = @node.base_url(url)
  guard @node.matches(base, "^https?://") else {
    raise misconfigured("The server's URL must start with http:// or https://")
  }
  guard token is Some(token) else { return locate_local(base) }
  guard @node.matches(token, "^[!-~]+$") else {
    raise misconfigured("The token must be printable ASCII without spaces")
  }
  (base, Given(token))
}

///|
fn locate_local(
  base : String,
) -> (String, @node.Token) raise @runtime.AgentError {
  let state = match (@node.variable("XDG_STATE_HOME"), @node.variable("HOME")) {
    ("", "") =>
      raise misconfigured(
        "Set HOME or XDG_STATE_HOME, under which a local server leaves its token",
      )
    ("", home) => "\{home}/.local/state"
    (state, _) => state
  }
  guard @node.local_server(base, state) is [url, file] else {
    raise misconfigured(
      "WEIR_LOCAL_URL must be on loopback. For any other server, configure a custom one",
    )
  }
  (url, InFile(file))
}

///|
/// Returns the error that a status other than success stands for. It is `Unavailable` if the request may be repeated.
fn Endpoint::refusal(
  self : Endpoint,
  status : Int,
  body : String,
) -> @runtime.AgentError {
  let json = @node.parse_json(body).unwrap_or(Json::null())
  let code = match json {
    { "code": String(code), .. } => code
    _ => "http-\{status}"
  }
  let text = match json {
    { "workerError": { "cause": String(text), .. }, .. }
    | { "error": String(text), .. }
    | { "errors": [String(text), ..], .. } => text
    _ => "The server answered with status \{status}"
  }
  let kind : @runtime.ErrorKind = match status {
    408 | 429 | 502 | 503 | 504 => Unavailable
    500..<_ => Failed
    _ => Refused
  }
  // A proxy may quote the header that it did not like.
  let message = match self.token {
    Given(token) => text.replace_all(old="Bearer \{token}", new="the token")
    InFile(_) => text
  }
  AgentError(kind~, code~, message~)
}

///|
fn misconfigured(message : String) -> @runtime.AgentError {
  AgentError(kind=Refused, code="invalid-configuration", message~)
}

///|
fn lost(message : String) -> @runtime.AgentError {
  AgentError(kind=Unavailable, code="connection-lost", message~)
}

///|
fn aborted() -> @runtime.AgentError {
  AgentError(kind=Cancelled, code="cancelled", message="The call was aborted")
}

///|
/// Runs an action if the call is aborted, and returns how to stop listening.
fn on_abort(abort : @runtime.Abort?, action : () -> Unit) -> () -> Unit {
  match abort {
    Some(abort) => abort.internal_listen(action)
    None => () => ()
  }
}

///|
fn is_aborted(abort : @runtime.Abort?) -> Bool {
  abort is Some(abort) && abort.is_aborted()
}
