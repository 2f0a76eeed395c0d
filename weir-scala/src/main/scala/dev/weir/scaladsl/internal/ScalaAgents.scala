package dev.weir.scaladsl.internal

import dev.weir.api.internal.AgentAdapter
import dev.weir.scaladsl.{Agent, BaseAgent, Snapshotted}
import java.lang.reflect.Modifier
import scala.concurrent.Future
import scala.jdk.CollectionConverters.*

/** Presents each of an application's Scala agents as a Java interface and its implementation. */
final class ScalaAgents extends AgentAdapter:
  def adapt(original: Class[?]): java.util.List[Class[?]] =
    val isAgent = classOf[BaseAgent].isAssignableFrom(original) && !Modifier.isAbstract(original.getModifiers)
    val mirrors = Option.when(isAgent)(Implementation.all.get(original)).toList.flatMap: implementation =>
      List(implementation.definition.javaType.load, implementation.javaType.load)
    mirrors.asJava

/** The class that implements an agent's trait. */
private final class Implementation(original: Class[?]):
  private val derived = original.getMethods
    .find(method => method.getName == "derived$Agent" && method.getDeclaringClass == original)
    .getOrElse:
      throw IllegalArgumentException("implements an agent. Declare it at the top level, with 'derives Agent'.")
    .invoke(null)
    .asInstanceOf[Agent[?]]

  val definition: Definition = derived.definition
  val state: Option[Codec] = derived.state

  val javaType: JavaType = JavaType(Mirrors.Prefix + original.getName)
  Mirrors.define(javaType.name)(ClassFiles.adapter(javaType, original, definition, state.map(_.javaType)))

  /** The compiler has seen to it that there is one, which takes the id's values or nothing. */
  val constructor = original.getConstructors.head

  val methods = definition.methods.toVector.map: method =>
    val declared = definition.scalaTrait.getMethods.filterNot(found => Modifier.isStatic(found.getModifiers))
    method -> declared.find(_.getName == method.encodedName).get

private object Implementation:
  val all = new ClassValue[Implementation]:
    def computeValue(original: Class[?]) = Implementation(original)

/** The parent of a mirror implementation, which passes every call on to one Scala object. */
abstract class Adapter(original: Class[?], id: Row | Null) extends AgentAdapter.Wrapper:
  private val implementation = Implementation.all.get(original)
  private val state = Loop.AgentState()

  private val agent = Loop.run(state):
    val constructor = implementation.constructor
    val values =
      if constructor.getParameterCount == 0 then Nil else Codec.fromJava(implementation.definition.id, id.$values)
    Future.successful(Definition.unwrapping(constructor.newInstance(values*)))

  final def $wrapped(): AnyRef = agent.asInstanceOf[AnyRef]

  final def $isIdle(): Boolean = state.isIdle

  protected final def $invoke(index: Int, arguments: Array[AnyRef]): Any =
    val (method, target) = implementation.methods(index)
    val result = Loop.run(state):
      method.outcome(Definition.unwrapping(target.invoke(agent, Codec.fromJava(method.parameters, arguments)*)))
    method.result.map(_.toJava(result)).orNull

  protected final def $snapshot(): Any =
    implementation.state.get.toJava(agent.asInstanceOf[Snapshotted[Product]].snapshot())

  protected final def $restore(saved: Any): Unit = Loop.run(state):
    val restored = implementation.state.get.fromJava(saved).asInstanceOf[Product]
    Future.successful(agent.asInstanceOf[Snapshotted[Product]].restore(restored))
