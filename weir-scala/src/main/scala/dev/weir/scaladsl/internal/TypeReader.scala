package dev.weir.scaladsl.internal

import dev.weir.scaladsl.AgentStream
import dev.weir.scaladsl.annotations.clientSettable
import dev.weir.scaladsl.internal.Codec.{Case, Field}
import scala.annotation.nowarn
import scala.collection.mutable
import scala.concurrent.duration.FiniteDuration
import scala.deriving.Mirror
import scala.quoted.*

/** Writes the code that makes the codecs of one macro's types. A place says in an error where a type was met. */
@nowarn("msg=unused local definition") // The compiler takes a refinement in a quoted pattern for one.
private final class TypeReader(using Quotes):
  import quotes.reflect.*

  /** Only a type that nests its own argument deeper at each level gets near this. */
  private val NestingMax = 10

  private val defined = mutable.Set[String]()

  def codec(of: Type[?], place: String): Expr[Codec] =
    val tpe = repr(of)
    val symbol = tpe.typeSymbol
    def is[A: Type] = symbol == TypeRepr.of[A].typeSymbol
    def arguments = tpe.typeArgs.map(argument => codec(argument.asType, place))
    def argument = arguments.head
    if is[Unit] then '{ Codec.unit }
    else if is[FiniteDuration] then '{ Codec.duration }
    else if is[Option[?]] then '{ Codec.option($argument) }
    else if is[List[?]] || is[Seq[?]] then '{ Codec.sequence(List, $argument) }
    else if is[Vector[?]] then '{ Codec.sequence(Vector, $argument) }
    else if is[AgentStream[?]] then '{ Codec.stream($argument) }
    else if is[Map[?, ?]] then '{ val both = ${ Expr.ofList(arguments) }; Codec.map(both(0), both(1)) }
    else if is[Either[?, ?]] then '{ val both = ${ Expr.ofList(arguments) }; Codec.either(both(0), both(1)) }
    else if is[dev.weir.api.Secret[?]] then '{ Codec.same(${ classOf(of) }, $argument) }
    // Weir judges a Java type when it loads the agent.
    else if defn.ScalaPrimitiveValueClasses.contains(symbol) ||
      symbol.flags.is(Flags.JavaDefined) && tpe.typeArgs.isEmpty
    then '{ Codec.same(${ classOf(of) }) }
    else if !symbol.isClassDef || symbol.fullName.startsWith("scala.") && !tpe.isTupleN then unsupported(tpe, place)
    else own(tpe, place)

  def fieldsOf(of: Type[?], place: String): Expr[List[Field]] = '{ ${ product(repr(of), place) }.fields }

  def classOf(of: Type[?]): Expr[Class[?]] = Literal(ClassOfConstant(repr(of).widen)).asExprOf[Class[?]]

  /** A generic type has a mirror for each list of arguments, in a package that tells namesakes among those apart. */
  def mirrorName(of: Type[?]): String =
    val tpe = repr(of)
    def path(symbol: Symbol) = symbol.fullName.replace("$", "").replace("<empty>.", "")
    def spelled(part: TypeRepr, name: Symbol => String): String =
      name(part.dealias.typeSymbol) + part.dealias.typeArgs.map(spelled(_, name)).mkString
    val variety = if tpe.typeArgs.isEmpty then "" else s"of${spelled(tpe, path).hashCode.toHexString}."
    val owners = path(tpe.typeSymbol).split('.').init.map(_ + ".").mkString
    Mirrors.Prefix + owners + variety + spelled(tpe, _.name.stripSuffix("$"))

  private def own(tpe: TypeRepr, place: String): Expr[Codec] =
    val name = mirrorName(tpe.asType)
    def nesting(part: TypeRepr): Int = part.dealias.typeArgs.map(nesting(_) + 1).maxOption.getOrElse(0)
    if nesting(tpe) > NestingMax then
      report.errorAndAbort(s"In $place, the type arguments of ${tpe.typeSymbol.name} grow without end.")
    val owners = Iterator.iterate(tpe.typeSymbol.owner)(_.owner).takeWhile(!_.isPackageDef)
    if !owners.forall(_.flags.is(Flags.Module)) then
      report.errorAndAbort(s"In $place, declare ${tpe.typeSymbol.name} at the top level or in an object.")
    if !defined.add(name) then '{ Codec.named(${ Expr(name) }) }
    else if tpe.typeSymbol.flags.is(Flags.Case) then '{ Codec.record(${ Expr(name) }, ${ product(tpe, place) }) }
    else
      val cases = casesOf(tpe, place).distinct
      for (label, alike) <- cases.groupBy(labelOf) if alike.size > 1 do
        report.errorAndAbort(s"In $place, two cases of ${tpe.typeSymbol.name} are named $label. Rename one.")
      '{ Codec.choice(${ Expr(name) }, ${ Expr.ofList(cases.map(product(_, place))) }) }

  private def casesOf(tpe: TypeRepr, place: String): List[TypeRepr] = tpe.asType match
    case '[sum] =>
      Expr.summon[Mirror.SumOf[sum]] match
        case Some('{ $_ : Mirror.Sum { type MirroredElemTypes = cases } }) =>
          elements(Type.of[cases]).flatMap: each =>
            if each.isSingleton || each.typeSymbol.flags.is(Flags.Case) then List(each) else casesOf(each, place)
        case _ => unsupported(tpe, place)

  private def product(tpe: TypeRepr, place: String): Expr[Case] = tpe.asType match
    case '[product] =>
      Expr.summon[Mirror.ProductOf[product]] match
        case Some('{ $mirror: Mirror.Product { type MirroredElemLabels = labels; type MirroredElemTypes = parts } }) =>
          val names = elements(Type.of[labels]).collect { case ConstantType(StringConstant(name)) => name }
          val fields = names.zip(elements(Type.of[parts])).map: (name, part) =>
            val marks = if isClientSettable(tpe, name) then '{ List(clientSettable()) } else '{ Nil }
            '{ Field(${ Expr(name) }, ${ codec(part.asType, s"the field $name of ${labelOf(tpe)}") }, $marks) }
          '{ Case(${ Expr(labelOf(tpe)) }, ${ classOf(tpe.asType) }, $mirror, ${ Expr.ofList(fields) }) }
        case _ => unsupported(tpe, place)

  private def isClientSettable(tpe: TypeRepr, field: String) =
    tpe.typeSymbol.primaryConstructor.paramSymss.flatten.exists: parameter =>
      parameter.name == field && parameter.hasAnnotation(TypeRepr.of[clientSettable].typeSymbol)

  private def labelOf(tpe: TypeRepr) = (if tpe.isSingleton then tpe.termSymbol else tpe.typeSymbol).name

  private def elements(tuple: Type[?]): List[TypeRepr] = tuple match
    case '[head *: tail] => TypeRepr.of[head] :: elements(Type.of[tail])
    case _               => Nil

  private def repr(of: Type[?]) = of match
    case '[any] => TypeRepr.of[any].dealias

  private def unsupported(tpe: TypeRepr, place: String) = report.errorAndAbort(
    s"In $place, ${tpe.show(using Printer.TypeReprShortCode)} is not supported. Use a case class, an enum, a tuple," +
      " Option, Either, List, Vector, Map, a primitive or one of Weir's value types."
  )
