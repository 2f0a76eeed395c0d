package dev.weir.scaladsl

import dev.weir.api
import dev.weir.api.{Secret, UByte}
import dev.weir.scaladsl.annotations.*
import dev.weir.schema.agent.{AdaptedAgents, AgentSchema, DefinitionException}
import org.junit.jupiter.api.Assertions.*
import org.junit.jupiter.api.Test
import scala.compiletime.testing
import scala.concurrent.Future
import scala.jdk.CollectionConverters.*

final case class Halves(even: AgentStream[Int], odd: AgentStream[Int])

trait Counting extends BaseAgent:
  def count: Int

@agentDefinition(mount = "/mills/{site}/{line}", name = "Works", auth = true, cors = Seq("https://example.com"))
trait Mill extends Counting:
  class Id(val site: String, val line: Int)

  @endpoint(method = "POST", path = "/a")
  @endpoint(path = "/b", method = "PUT")
  @durableStreamSlot(
    source = "input",
    slot = "raw",
    contentType = "audio/wav",
    endpointMethod = "PUT",
    endpointPath = "/b"
  )
  @durableStreams(allowStreamDelete = false, endpointMethod = "POST", endpointPath = "/a")
  def grind(raw: AgentStream[UByte], @header("X-Grade") grade: Option[Int] = None): Future[Halves]

  protected def helper(sizes: Set[Int]): Int = sizes.size

object Mill:
  final case class Limits(most: Int, @clientSettable least: Int)
  final case class Config(limits: Limits, token: Option[Secret[String]])

abstract class IdleMill extends Mill:
  def count: Int = 0
  def grind(raw: AgentStream[UByte], grade: Option[Int]): Future[Halves] = Future.never

final class MillAgent extends IdleMill derives Agent

final class Underived extends IdleMill

final class HalfNamed(val site: String) extends IdleMill

@agentDefinition
trait Overloaded extends BaseAgent:
  def add(amount: Int): Int
  def add(text: String): Int

class DefinitionTest:
  private val classes = AdaptedAgents.addTo(java.util.List.of(classOf[Mill], classOf[IdleMill], classOf[MillAgent]))
  private val schema = AgentSchema.of(classes.asScala.find(_.isAnnotationPresent(classOf[api.AgentDefinition])).get)
  private val grind = schema.method("grind").get

  @Test def theTraitGivesTheNameTheIdTheConfigAndTheMethods(): Unit =
    assertEquals("""Works("north",2)""", schema.displayId(Array("north", Int.box(2))))
    assertEquals(List("limits.most", "limits.least", "token"), schema.config.get.entries.asScala.map(_.name))
    val reserved = schema.config.get.entries.asScala.filter(entry => schema.config.get.isReservedForAdmin(entry.path))
    assertEquals(List("limits.most"), reserved.map(_.name))
    assertEquals(List("count", "grind"), schema.methods.asScala.map(_.name))
    assertEquals(List("raw", "even", "odd"), grind.slots.asScala.map(_.name))
    assertTrue(grind.slots.getFirst.element.isByte)

  @Test def annotationsBecomeJavas(): Unit =
    val definition = schema.javaType.getAnnotation(classOf[api.AgentDefinition])
    assertEquals((true, List("https://example.com")), (definition.auth, definition.cors.toList))
    val method = grind.javaMethod
    assertEquals(
      List("POST /a", "PUT /b"),
      method.getAnnotationsByType(classOf[api.Endpoint]).toList.map(e => s"${e.method} ${e.path}")
    )
    val slot = method.getAnnotationsByType(classOf[api.DurableStreamSlot]).head
    assertEquals(
      (api.DurableStreamSlot.Source.INPUT, "audio/wav", "/b"),
      (slot.source, slot.contentType, slot.endpointPath)
    )
    val policy = method.getAnnotationsByType(classOf[api.DurableStreamPolicy]).head
    assertEquals((false, true, "POST"), (policy.allowStreamDelete, policy.allowExternalWrites, policy.endpointMethod))
    assertEquals("X-Grade", method.getParameters()(1).getAnnotation(classOf[api.Header]).value)

  @Test def anImplementationHasToDeriveAgent(): Unit =
    val refusal =
      assertThrows(classOf[DefinitionException], () => AdaptedAgents.addTo(java.util.List.of(classOf[Underived])): Unit)
    assertTrue(refusal.getMessage.matches(".*Underived: .*'derives Agent'."), refusal.getMessage)

  @Test def aWrongDefinitionDoesNotCompile(): Unit =
    def refused(errors: List[testing.Error], text: String) =
      assertTrue(errors.exists(_.message.contains(text)), errors.toString)
    refused(
      testing.typeCheckErrors("Agent.derived[HalfNamed]"),
      "takes nothing or the values of its Id: (site: String, line: Int)"
    )
    refused(testing.typeCheckErrors("""Agents.get[Mill]("north", "2")"""), "is named by (site: String, line: Int)")
    refused(testing.typeCheckErrors("Agents.get[Counting]()"), "exactly one trait with @agentDefinition")
    refused(testing.typeCheckErrors("Agents.get[Overloaded]()"), "Overloaded.add cannot be overloaded")
