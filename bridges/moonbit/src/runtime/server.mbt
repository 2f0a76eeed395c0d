///|
/// Where agents run. It cannot be printed, since it holds a token.
pub(all) enum Server {
  /// This user's `weir dev`, at `WEIR_LOCAL_URL` or else `http://localhost:9881`.
  Local
  /// The server at `WEIR_CLOUD_URL`, with this token.
  Cloud(String)
  /// The URL of an API port, perhaps under a proxy's path, and a token.
  Custom(String, String)
}

///|
/// What a call of an ephemeral agent returns. The id and the key name the instance that served it.
pub(all) struct Invoked[T] {
  value : T
  agent_id : String
  idempotency_key : String
} derive(Debug, Eq)

///|
/// Makes this client wait, and pull from sources, through a scheduler. A program that also uses the functions of
/// `moonbitlang/async` has to call this first, since those work only in tasks that their scheduler has resumed.
/// `P` is the type `Promise[Unit]` of its package `js_async`. The README shows the call.
pub fn[P] use_scheduler(
  spawn~ : (async () -> Unit) -> P,
  wait~ : async (P) -> Unit,
) -> Unit {
  @node.use_scheduler(spawn, wait)
}
