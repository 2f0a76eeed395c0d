package dev.weir.scaladsl

import dev.weir.checker.Checker
import dev.weir.scaladsl.annotations.*
import java.nio.file.{Files, Path}
import org.junit.jupiter.api.Assertions.*
import org.junit.jupiter.api.Test
import scala.collection.mutable
import scala.concurrent.duration.*
import scala.concurrent.{Await, ExecutionContext, Future}
import scala.io.{Source, StdIn}
import scala.jdk.CollectionConverters.*
import scala.util.{Random, Try}

enum Grade(val points: Int):
  case Low extends Grade(1)
  case High extends Grade(2)

final case class Sale(item: String, grade: Grade, chunk: Chunk)

trait Rates:
  val standard: Int = 20

object Prices extends Rates:
  val table: Map[String, Int] = Map("tea" -> 3, "jam" -> 4)
  val names: mutable.Buffer[String] = mutable.Buffer("tea")
  lazy val dearest: Int = table.values.max
  given Ordering[Sale] = Ordering.by(_.item)
  val key: String = sys.env.getOrElse("KEY", "")

private val Greeting = "Sold"

@agentDefinition
trait Shop extends BaseAgent:
  def sell(sales: List[Sale]): Future[String]

final class OrdinaryShop extends Shop derives Agent:
  import Prices.given

  private val sold = mutable.Map.empty[Grade, Int].withDefaultValue(0)
  private lazy val tax = Prices.standard + Prices.dearest

  private def outside[A: Schema](work: => A) = Durable.run("outside")(_ => work)

  def sell(sales: List[Sale]): Future[String] =
    lazy val cents = sales.sorted.flatMap(sale => Prices.table.get(sale.item)).sum
    for sale <- sales do sold(sale.grade) += sale.grade.points
    val words = sales.groupBy(_.chunk).keySet.collect { case Chunk.Word(text) => Try(text.toInt).getOrElse(0) }
    val lucky = Durable.random().shuffle(Prices.names.reverse.appended("jam")).head + Random(7).nextInt()
    outside(Prices.key + System.nanoTime() + Random.nextInt())
      .map(stamp => s"$Greeting $sales ${Grade.valueOf("Low")} ${sales.head.hashCode} $cents $tax $words $lucky $stamp")

object Shared:
  var calls = 0 // finding: is not final
  val seen: mutable.Set[String] = mutable.Set.empty
  lazy val started: Long = System.currentTimeMillis() // finding: reads the clock

final case class Ticket(number: Int):
  def stamp: Long = System.nanoTime() // finding: reads the clock

@agentDefinition
trait Stall extends BaseAgent:
  def sell(tickets: AgentStream[Ticket]): AgentStream[Long]
  def misbehave(path: String): Future[String]

final class CarelessStall extends Stall derives Agent:
  private var total = 0

  def sell(tickets: AgentStream[Ticket]): AgentStream[Long] = tickets.map(_.stamp + Shared.started)

  def misbehave(path: String): Future[String] =
    Shared.seen += path // finding: changes what the static field
    val results = List(
      Future(1)(using ExecutionContext.global), // finding: runs futures on other threads
      Future(1)(using ExecutionContext.Implicits.global), // finding: runs futures on other threads
      Await.result(Future.unit, 1.second), // finding: blocks the agent's own futures
      1.second.fromNow, // finding: reads the clock
      Random.nextInt(), // finding: is random
      Random(), // finding: is random
      math.random(), // finding: is random
      Source.fromFile(path), // finding: does file I/O
      Source.fromURL(path), // finding: uses the network
      StdIn.readLine(), // finding: depends on a process
      sys.process.Process(path), // finding: depends on a process
      sys.env(path), // finding: depends on the environment
      util.Properties.propOrNone(path), // finding: depends on the environment
      Shared.calls
    )
    var local = 0
    val buffer = mutable.Buffer.empty[Int]
    Durable.run("a")(_ => local += 1) // finding: captured value
    Durable.run("b")(_ => { buffer += 1; () }) // finding: captured value
    total = local + buffer.size
    Durable.run("count")(_ => total += 1).map(_ => s"$total $results") // finding: changes the agent's field

class ReplayCheckTest:
  private def findings(implementation: Class[?]) =
    Checker.check(java.util.List.of(Kit.mirrorOf(implementation))).asScala.toList

  @Test def ordinaryScalaHasNoFindings(): Unit = assertEquals(Nil, findings(classOf[OrdinaryShop]))

  @Test def everyMarkedLineIsFoundAndNoOther(): Unit =
    val lines = Files.readAllLines(Path.of("src/test/scala/dev/weir/scaladsl/ReplayCheckTest.scala")).asScala
    val marked =
      lines.zipWithIndex.collect { case (s"$_ // finding: $text", index) if !text.contains('"') => (index + 1, text) }
    val found = findings(classOf[CarelessStall])
    assertEquals(marked.map(_._1), found.map(_.line), found.mkString("\n"))
    for ((_, text), finding) <- marked.zip(found) do assertTrue(finding.toString.contains(text), finding.toString)
