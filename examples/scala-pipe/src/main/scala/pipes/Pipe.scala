package pipes

import dev.weir.scaladsl.annotations.{agentDefinition, durableStreamSlot, durableStreams, endpoint}
import dev.weir.scaladsl.{Agent, AgentStream, BaseAgent}
import java.util.Locale
import scala.concurrent.Future

@agentDefinition(mount = "/pipes/{name}")
trait Pipe extends BaseAgent:
  class Id(val name: String)

  @endpoint(method = "POST", path = "/uppercase")
  @durableStreamSlot(source = "input", slot = "input", name = "inbox")
  @durableStreamSlot(source = "output", slot = "$result", name = "outbox")
  @durableStreams(
    allowExternalWrites = true,
    allowStreamDelete = true,
    allowInvocationDelete = true,
    maxConcurrentReadersPerStream = 8,
    maxAppendRequestsPerSecondPerStream = 25
  )
  def uppercase(input: AgentStream[String]): Future[AgentStream[String]]

final class PipeAgent extends Pipe derives Agent:
  def uppercase(input: AgentStream[String]): Future[AgentStream[String]] =
    Future.successful(input.map(_.toUpperCase(Locale.ROOT)))
