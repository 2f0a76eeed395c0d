package dev.weir.scaladsl

import dev.weir.api.internal.AgentAdapter
import dev.weir.scaladsl.annotations.*
import dev.weir.state.fields.{FieldCodec, StateException}
import org.junit.jupiter.api.Assertions.*
import org.junit.jupiter.api.Test
import scala.collection.{immutable, mutable}
import scala.concurrent.{Future, Promise}

class StoredFieldsTest:
  import StoredFieldsTest.*

  @Test def readsBackEqualValuesOfTheSameClass(): Unit =
    val many = (1 to 40).map(n => s"k$n" -> n)
    val samples = List[Any](
      Nil,
      List.range(0, 10_000),
      Vector(),
      Vector(1),
      Vector.range(0, 100),
      Map(),
      Map("b" -> 1, "a" -> 2),
      many.toMap,
      Set(),
      Set(2, 1),
      many.toSet,
      immutable.HashMap(1 -> 2),
      immutable.ListMap(2 -> 1, 1 -> 2),
      immutable.ListSet(2, 1),
      immutable.ListMap(),
      immutable.VectorMap(2 -> 1),
      immutable.TreeMap(many*),
      immutable.TreeSet(1, 2)(using Ordering.Int.reverse),
      immutable.Queue(1, 2),
      immutable.ArraySeq("a"),
      1 to 3,
      None,
      Some(1),
      Left("a"),
      (1, "a"),
      (1, 2),
      (),
      BigDecimal("1.50"),
      BigInt(5),
      Color.Green,
      Shape.Dot,
      Shape.Circle(2),
      Item("a", Some(Color.Red)),
      mutable.ArrayBuffer(1),
      mutable.ListBuffer(1),
      mutable.Queue(1),
      mutable.Stack(1, 2),
      mutable.ArrayDeque(1),
      mutable.HashMap(many*),
      mutable.HashSet(many*),
      mutable.LinkedHashMap(many*),
      mutable.LinkedHashSet(2, 1),
      mutable.TreeMap(many*),
      mutable.TreeSet(1)
    )
    for value <- samples do
      val box = Box()
      box.value = value
      val copy = reload(box, Box()).value
      assertEquals(value, copy)
      assertEquals(value.toString, copy.toString)
      assertEquals(value.getClass, copy.getClass)

  @Test def fillsValsInPlaceAndKeepsTheirOrder(): Unit =
    val till = Till()
    till.counts ++= (1 to 100).map(_ -> 0)
    till.counts --= (1 to 100).filter(_ % 9 != 0)
    till.text ++= "ab"
    till.items ::= Item("a", None)
    val fresh = Till()
    val counts = fresh.counts
    assertSame(counts, reload(till, fresh).counts)
    assertEquals(till.counts.toList, counts.toList)
    assertEquals("ab", fresh.text.toString)
    assertEquals(till.items, fresh.items)
    assertEquals(java.util.List.of(), FieldCodec.of(classOf[Till], false).findings())

  @Test def refusesWhatIsComputedOrUnderWay(): Unit =
    for value <- List[Any](LazyList.from(1), Map(1 -> 2).withDefault(identity), Promise[Int](), List(1).view.map(_ + 1))
    do
      val box = Box()
      box.value = value
      assertThrows(classOf[StateException], () => reload(box, Box()): Unit)

  @Test def followsTheAnnotations(): Unit =
    val (before, after) = (FieldCodec.of(classOf[Before], false), FieldCodec.of(classOf[After], false))
    val agent = After()
    after.restoreFields(agent, before.captureFields(Before()))
    assertEquals((3L, 12, After.Entry(5, None)), (agent.sum, agent.label, agent.entry))
    assertFalse(after.changesSince(before).stream().anyMatch(_.breaking))

  @Test def storesTheObjectBehindAnAdapterWhileThatIsIdle(): Unit =
    val mirror = Kit.mirrorOf(classOf[DoorbellAgent])
    val codec = FieldCodec.of(mirror, false)
    def create() = mirror.getConstructor().newInstance().asInstanceOf[AgentAdapter.Wrapper]
    def inside(adapter: AgentAdapter.Wrapper) = adapter.$wrapped().asInstanceOf[DoorbellAgent]
    val (adapter, fresh) = (create(), create())
    inside(adapter).rings = 2
    codec.restoreFields(fresh, codec.captureFields(adapter))
    assertEquals(2, inside(fresh).rings)
    assertTrue(codec.keepsIdentity(fresh, inside(fresh)))

    mirror.getMethod("listen").invoke(adapter)
    inside(adapter).pressed.success(())
    val refusal = assertThrows(classOf[StateException], () => codec.captureFields(adapter): Unit)
    assertTrue(refusal.getMessage.contains("Future"))

  private def reload[A <: AnyRef](agent: A, fresh: A): A =
    val codec = FieldCodec.of(agent.getClass, false)
    codec.restoreFields(fresh, codec.captureFields(agent))
    fresh

object StoredFieldsTest:
  enum Color:
    case Red, Green

  enum Shape:
    case Dot
    case Circle(radius: Int)

  final case class Item(name: String, color: Option[Color])

  final class Box:
    var value: Any = null

  final class Till extends BaseAgent:
    val counts = mutable.Map[Int, Int]()
    val text = StringBuilder()
    var items = List[Item]()

@agentDefinition
trait Doorbell extends BaseAgent:
  def listen(): Future[Unit]

final class DoorbellAgent extends Doorbell derives Agent:
  @transient val pressed = Promise[Unit]()
  var rings = 0

  def listen(): Future[Unit] =
    pressed.future.foreach(_ => rings += 1)(using internal.Loop.current)
    Future.unit

final case class OldEntry(cents: Int)

final class Before:
  var total = 3
  var label = "12"
  var unused = 1
  var entry = OldEntry(5)

@removedFields(Array("unused"))
final class After:
  @renamedFrom(Array("total")) var sum = 0L
  var label = 0
  var entry = After.Entry(0, Some("initial"))

object After:
  @renamedFrom(Array("OldEntry"))
  final case class Entry(@renamedFrom(Array("cents")) amount: Int, note: Option[String])

  @convertsField("label") def parse(old: String): Int = old.toInt
