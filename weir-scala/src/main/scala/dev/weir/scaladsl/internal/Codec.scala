package dev.weir.scaladsl.internal

import dev.weir.api
import dev.weir.scaladsl.AgentStream
import java.util.Optional
import scala.collection.IterableFactory
import scala.collection.concurrent.TrieMap
import scala.collection.immutable.VectorMap
import scala.concurrent.duration.FiniteDuration
import scala.deriving.Mirror
import scala.jdk.CollectionConverters.*
import scala.jdk.DurationConverters.*
import scala.jdk.OptionConverters.*

/** Converts between a Scala type and the Java type that stands for it, from which Weir takes the schema. */
final class Codec private (val javaType: JavaType, write: Any => Any, read: Any => Any, isJava: Boolean)
    extends api.internal.Immutable:
  /** A null is left for the encoder to refuse, which says where it is. */
  def toJava(value: Any): Any = if value == null then null else write(value)

  def fromJava(value: Any): Any = read(value)

  // Without a step in between, bytes keep moving in bulk.
  def writeStream(stream: AgentStream[?]): api.AgentStream[?] =
    if isJava then stream.underlying else stream.underlying.map[Any](toJava(_))

  def readStream[A](stream: api.AgentStream[?]): AgentStream[A] =
    new AgentStream[Any](if isJava then stream else stream.map[Any](fromJava(_))).asInstanceOf[AgentStream[A]]

/** What derived code calls. */
object Codec:
  /** Recursive types find themselves here, by the name of their mirror. */
  private val defined = TrieMap[String, Codec]()

  final case class Field(name: String, codec: Codec, annotations: List[Product] = Nil)

  /** A case class, or with no fields a case object or an enum's value. */
  final class Case(val name: String, scalaClass: Class[?], mirror: Mirror.Product, val fields: List[Field]):
    def create(values: Seq[Any]): Any = mirror.fromProduct(Tuple.fromArray(values.toArray))

    def matches(value: Any): Boolean = scalaClass.isInstance(value) && (fields.nonEmpty || create(Nil) == value)

    def isTuple: Boolean = scalaClass.getName.startsWith("scala.Tuple")

  private def apply[S, J](javaType: JavaType)(write: S => J, read: J => S) =
    new Codec(javaType, write.asInstanceOf[Any => Any], read.asInstanceOf[Any => Any], isJava = false)

  def same(raw: Class[?], arguments: Codec*): Codec =
    new Codec(JavaType.of(raw, arguments.map(_.javaType)*), identity, identity, isJava = true)

  def unit: Codec = Codec[Any, api.Unit](JavaType.of(classOf[api.Unit]))(_ => api.Unit.VALUE, _ => ())

  def duration: Codec =
    Codec[FiniteDuration, java.time.Duration](JavaType.of(classOf[java.time.Duration]))(_.toJava, _.toScala)

  def option(inner: Codec): Codec =
    Codec[Option[Any], Optional[Any]](JavaType.of(classOf[Optional[?]], inner.javaType))(
      _.map(inner.toJava).toJava,
      _.toScala.map(inner.fromJava)
    )

  def sequence(factory: IterableFactory[Seq], element: Codec): Codec =
    Codec[Seq[Any], java.util.List[Any]](JavaType.of(classOf[java.util.List[?]], element.javaType))(
      _.map(element.toJava).asJava,
      list => factory.from(list.asScala.view.map(element.fromJava))
    )

  /** Both ways keep the order of the entries. */
  def map(key: Codec, value: Codec): Codec =
    Codec[Map[Any, Any], java.util.Map[Any, Any]](JavaType.of(
      classOf[java.util.Map[?, ?]],
      key.javaType,
      value.javaType
    ))(
      _.iterator.map((k, v) => key.toJava(k) -> value.toJava(v)).to(VectorMap).asJava,
      _.asScala.iterator.map((k, v) => key.fromJava(k) -> value.fromJava(v)).to(VectorMap)
    )

  def either(left: Codec, right: Codec): Codec =
    Codec[Either[Any, Any], api.Result[Any, Any]](JavaType.of(
      classOf[api.Result[?, ?]],
      right.javaType,
      left.javaType
    ))(
      _.fold(error => api.Result.err(left.toJava(error)), value => api.Result.ok(right.toJava(value))),
      result =>
        (result: @unchecked) match
          case ok: api.Result.Ok[?, ?]   => Right(right.fromJava(ok.value))
          case err: api.Result.Err[?, ?] => Left(left.fromJava(err.error))
    )

  def stream(item: Codec): Codec =
    Codec[AgentStream[?], api.AgentStream[?]](JavaType.of(classOf[api.AgentStream[?]], item.javaType))(
      item.writeStream,
      item.readStream[Any]
    )

  def record(name: String, product: Case): Codec = define(name)(recordOf(name, product, parent = None))

  /** An enum or a sealed trait. If no case has fields it is a Java enum, and otherwise a sealed interface. */
  def choice(name: String, cases: List[Case]): Codec = define(name):
    val javaType = JavaType(name)
    def position(value: Any) = cases.indexWhere(_.matches(value))
    if cases.forall(_.fields.isEmpty) then
      Mirrors.define(name)(ClassFiles.enumeration(javaType, cases.map(_.name)))
      lazy val constants = javaType.load.getEnumConstants.asInstanceOf[Array[Enum[?]]]
      Codec[Any, Enum[?]](javaType)(
        value => constants(position(value)),
        constant => cases(constant.ordinal).create(Nil)
      )
    else
      val records = cases.map(each => recordOf(s"$name.${each.name}", each, Some(javaType))).toVector
      val byName = records.map(record => record.javaType.name -> record).toMap
      Mirrors.define(name)(ClassFiles.sealedInterface(javaType, records.map(_.javaType)))
      Codec[Any, Any](javaType)(
        value => records(position(value)).toJava(value),
        record => byName(record.getClass.getName).fromJava(record)
      )

  /** A record or choice that the same derived code defines elsewhere. */
  def named(name: String): Codec = Codec[Any, Any](JavaType(name))(defined(name).toJava(_), defined(name).fromJava(_))

  private def define(name: String)(codec: => Codec) = defined.getOrElseUpdate(name, codec)

  private def recordOf(name: String, product: Case, parent: Option[JavaType]) =
    val javaType = JavaType(name)
    Mirrors.define(name)(ClassFiles.record(javaType, product.fields, parent = parent, isTuple = product.isTuple))
    lazy val constructor = javaType.load.getConstructors.head
    Codec[Any, Row](javaType)(
      value =>
        val values = product.fields.zipWithIndex.map: (field, index) =>
          field.codec.toJava(value.asInstanceOf[Product].productElement(index))
        constructor.newInstance(values*).asInstanceOf[Row]
      ,
      row => product.create(fromJava(product.fields, row.$values))
    )

  def fromJava(fields: List[Field], values: Array[AnyRef]): List[Any] = fields.lazyZip(values).map(_.codec.fromJava(_))

/** A mirror record. Weir reserves names with a dollar sign, so no component has this one. */
trait Row:
  def $values: Array[AnyRef]
