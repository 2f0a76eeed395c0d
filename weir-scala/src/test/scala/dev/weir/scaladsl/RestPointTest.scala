package dev.weir.scaladsl

import dev.weir.api.ReplaySafe
import dev.weir.scaladsl.Kit.*
import dev.weir.scaladsl.annotations.*
import dev.weir.testkit.WeirExtension
import java.util.concurrent.atomic.AtomicInteger
import org.junit.jupiter.api.Assertions.*
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.RegisterExtension
import scala.concurrent.Future

@agentDefinition
trait Adder extends BaseAgent:
  def totals(amounts: AgentStream[Int]): AgentStream[Int]

final class AdderAgent extends Adder derives Agent:
  private var sum = 0

  def totals(amounts: AgentStream[Int]): AgentStream[Int] =
    amounts.filter(_ > 0).mapAsync(amount => Future(add(amount)))

  @ReplaySafe(reason = "The test counts the replays")
  private def add(amount: Int): Int =
    AdderAgent.runs.incrementAndGet(): Unit
    sum += amount
    sum

object AdderAgent:
  val runs = AtomicInteger()

class RestPointTest:
  @RegisterExtension val weir: WeirExtension = running(classOf[AdderAgent])

  @Test def anOpenStreamGoesOnFromACheckpoint(): Unit =
    val adder: Adder = weir.client(summon[Agent[AdderAgent]])
    val feed = weir.feed[Int]()
    val totals = adder.totals(new AgentStream(feed.stream()))
    for amount <- 1 to 3 do
      feed.emit(amount)
      weir.restart()
    feed.complete()
    assertEquals(List(1, 3, 6), totals.toList.now)
    assertEquals(3, AdderAgent.runs.get)
