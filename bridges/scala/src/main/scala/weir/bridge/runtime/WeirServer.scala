package weir.bridge.runtime

/** A server's API port, with the token for it. */
sealed trait WeirServer

object WeirServer {

  /** This user's `weir dev`: at its default port, or at the URL in the variable `WEIR_LOCAL_URL`. */
  case object Local extends WeirServer

  /** The server whose URL is in the variable `WEIR_CLOUD_URL`. */
  final case class Cloud(token: String) extends WeirServer {
    override def toString: String = "Cloud(<hidden>)"
  }

  /** The server at a URL such as `https://weir.example.com:9881`, which may have a path. */
  final case class Custom(url: String, token: String) extends WeirServer {
    override def toString: String = s"Custom($url,<hidden>)"
  }
}
