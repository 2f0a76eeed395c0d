package pipes

import dev.weir.api.Secret
import dev.weir.scaladsl.*
import dev.weir.scaladsl.annotations.*
import java.util.Locale
import scala.concurrent.{ExecutionContext, Future}

/** Reads and writes streams on other servers. */
@agentDefinition(mount = "/relays/{name}")
trait Relay extends BaseAgent:
  class Id(val name: String)

  /** Appends the stream at `from` to the one at `to` in upper case, closes that, and returns the count. */
  @endpoint(method = "POST", path = "/uppercase")
  def uppercase(from: String, to: String): Future[Int]

object Relay:
  final case class Config(token: Secret[String])

final class RelayAgent(name: String) extends Relay derives Agent:
  def uppercase(from: String, to: String): Future[Int] =
    val config = Durable.config[Relay.Config]
    val producer = DurableStreamProducer(name, epoch = 1)
    val writer = DurableStreams.jsonWriter[String](to, producer, auth = Some(config.token))
    for
      words <- readAll(from)
      _ <- writer.append(words.map(_.toUpperCase(Locale.ROOT)), close = true)
    yield words.size

def readAll(url: String)(using ec: ExecutionContext): Future[List[String]] =
  val stream = DurableStreams.json[String](url)
  def loop(acc: List[String]): Future[List[String]] = stream.pull().flatMap:
    case Some(value) => loop(value :: acc)
    case None        => Future.successful(acc.reverse)
  loop(Nil)
