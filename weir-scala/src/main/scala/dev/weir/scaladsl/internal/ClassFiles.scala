package dev.weir.scaladsl.internal

import dev.weir.api
import dev.weir.api.internal.AgentAdapter
import dev.weir.scaladsl.annotations.*
import dev.weir.scaladsl.internal.Codec.Field
import java.lang.classfile.ClassFile.{Option as _, *}
import java.lang.classfile.attribute.*
import java.lang.classfile.{Annotation, AnnotationElement, AnnotationValue, ClassBuilder, ClassFile, CodeBuilder}
import java.lang.classfile.{MethodSignature, Signature}
import java.lang.constant.*
import java.lang.constant.ConstantDescs.*
import java.util.{Locale, Optional}
import scala.jdk.CollectionConverters.*

/** Writes the mirrors, as `javac` would write them for the same agent in Java. */
private object ClassFiles:
  private val CD_Record = descriptor(classOf[Record])
  private val CD_Values = CD_Object.arrayType

  private val ObjectMethods = MethodHandleDesc.ofMethod(
    DirectMethodHandleDesc.Kind.STATIC,
    descriptor(classOf[java.lang.runtime.ObjectMethods]),
    "bootstrap",
    MethodTypeDesc.of(
      CD_Object,
      CD_MethodHandles_Lookup,
      CD_String,
      descriptor(classOf[java.lang.invoke.TypeDescriptor]),
      CD_Class,
      CD_String,
      CD_MethodHandle.arrayType
    )
  )

  def record(
      self: JavaType,
      fields: List[Field],
      parent: Option[JavaType] = None,
      outer: Option[JavaType] = None,
      isTuple: Boolean = false
  ): Array[Byte] =
    build(self, ACC_FINAL, CD_Record, descriptor(classOf[Row]) :: parent.map(_.descriptor).toList): out =>
      def read(code: CodeBuilder, field: Field) = code.aload(0).getfield(self.descriptor, field.name, typeOf(field))
      val components = fields.map: field =>
        RecordComponentInfo.of(
          field.name,
          typeOf(field),
          SignatureAttribute.of(Signature.parseFrom(signatureOf(field))),
          RuntimeVisibleAnnotationsAttribute.of(annotations(field.annotations))
        )
      out.`with`(RecordAttribute.of(components.asJava))
      outer.foreach(outer => out.`with`(InnerClassesAttribute.of(nesting(outer, self))))
      if isTuple then
        out.`with`(RuntimeVisibleAnnotationsAttribute.of(Annotation.of(descriptor(classOf[api.Tuple])))): Unit
      for field <- fields do
        out.withField(field.name, typeOf(field), ACC_PRIVATE | ACC_FINAL)
        method(out, field.name, typeOf(field))(read(_, field).areturn())
      method(out, INIT_NAME, CD_void, fields.map(typeOf)*): code =>
        code.aload(0).invokespecial(CD_Record, INIT_NAME, MTD_void)
        for (field, index) <- fields.zipWithIndex do
          code.aload(0).aload(index + 1).putfield(self.descriptor, field.name, typeOf(field))
        code.return_()
      method(out, "$values", CD_Values)(code =>
        array(code, CD_Object, fields.size)(i => read(code, fields(i))).areturn()
      )
      val getters = fields.map: field =>
        MethodHandleDesc.ofField(DirectMethodHandleDesc.Kind.GETTER, self.descriptor, field.name, typeOf(field))
      val constants = Seq[Any](self.descriptor, fields.map(_.name).mkString(";")) ++ getters
      for (name, result, others) <- List(("equals", CD_boolean, 1), ("hashCode", CD_int, 0), ("toString", CD_String, 0))
      do
        val parameters = List.fill(others)(CD_Object)
        val signature = MethodTypeDesc.of(result, (self.descriptor :: parameters).asJava)
        method(out, name, result, parameters*): code =>
          (0 to others).foreach(code.aload)
          code.invokedynamic(DynamicCallSiteDesc.of(ObjectMethods, name, signature, constants.map(constant)*))
          if result == CD_String then code.areturn() else code.ireturn()

  /** Only reflection calls `values`, and keeps the result, so it can make the constants. */
  def enumeration(self: JavaType, names: List[String]): Array[Byte] = build(self, ACC_FINAL | ACC_ENUM, CD_Enum): out =>
    val constructor = MethodTypeDesc.of(CD_void, CD_String, CD_int)
    method(out, INIT_NAME, CD_void, CD_String, CD_int):
      _.aload(0).aload(1).iload(2).invokespecial(CD_Enum, INIT_NAME, constructor).return_()
    out.withMethodBody(
      "values",
      MethodTypeDesc.of(self.descriptor.arrayType),
      ACC_PUBLIC | ACC_STATIC,
      code =>
        array(code, self.descriptor, names.size): index =>
          code.new_(self.descriptor).dup().loadConstant(constant(names(index))).loadConstant(index)
          code.invokespecial(self.descriptor, INIT_NAME, constructor)
        code.areturn(): Unit
    )

  def sealedInterface(self: JavaType, cases: Seq[JavaType]): Array[Byte] =
    build(self, ACC_INTERFACE | ACC_ABSTRACT, CD_Object):
      _.`with`(PermittedSubclassesAttribute.ofSymbols(cases.map(_.descriptor).asJava))

  def agentInterface(agent: Definition): Array[Byte] =
    build(agent.javaType, ACC_INTERFACE | ACC_ABSTRACT, CD_Object): out =>
      out.`with`(RuntimeVisibleAnnotationsAttribute.of(annotations(List(agent.annotation))))
      out.`with`(InnerClassesAttribute.of(agent.nested.keys.toSeq.map(name =>
        nesting(agent.javaType, agent.member(name))
      ).asJava))
      for method <- agent.methods do
        val result = method.result.fold("V")(_.javaType.signature)
        val signature = MethodSignature.parseFrom(method.parameters.map(signatureOf).mkString("(", "", ")") + result)
        val names = method.parameters.map(parameter => MethodParameterInfo.ofParameter(Optional.of(parameter.name), 0))
        out.withMethod(
          method.name,
          MethodTypeDesc.of(resultOf(method), method.parameters.map(typeOf).asJava),
          ACC_PUBLIC | ACC_ABSTRACT,
          _.`with`(SignatureAttribute.of(signature))
            .`with`(MethodParametersAttribute.of(names.asJava))
            .`with`(RuntimeVisibleAnnotationsAttribute.of(annotations(method.annotations)))
            .`with`(RuntimeVisibleParameterAnnotationsAttribute.of(method.parameters.map(each =>
              annotations(each.annotations)
            ).asJava)): Unit
        )

  def adapter(self: JavaType, original: Class[?], agent: Definition, state: Option[JavaType]): Array[Byte] =
    val parent = descriptor(classOf[Adapter])
    val interfaces = agent.javaType.descriptor :: state.map(_ => descriptor(classOf[api.Snapshotted[?]])).toList
    build(self, ACC_FINAL, parent, interfaces): out =>
      val link = AnnotationElement.ofClass("value", descriptor(original))
      out.`with`(RuntimeVisibleAnnotationsAttribute.of(Annotation.of(descriptor(classOf[AgentAdapter.For]), link)))
      val id = Option.when(agent.id.nonEmpty)(agent.member("Id").descriptor).toList
      method(out, INIT_NAME, CD_void, id*): code =>
        code.aload(0).loadConstant(descriptor(original))
        (if id.isEmpty then code.aconst_null() else code.aload(1))
          .invokespecial(parent, INIT_NAME, MethodTypeDesc.of(CD_void, CD_Class, descriptor(classOf[Row])))
          .return_()
      for (each, index) <- agent.methods.zipWithIndex do
        method(out, each.name, resultOf(each), each.parameters.map(typeOf)*): code =>
          array(code.aload(0).loadConstant(index), CD_Object, each.parameters.size)(i => code.aload(i + 1))
          code.invokevirtual(parent, "$invoke", MethodTypeDesc.of(CD_Object, CD_int, CD_Values))
          if each.result.isEmpty then code.return_() else code.checkcast(resultOf(each)).areturn()
      for saved <- state do
        // Weir calls the method with the erased result, and reads the state's type off the other.
        for result <- List(CD_Record, saved.descriptor) do
          method(out, "snapshot", result):
            _.aload(0).invokevirtual(parent, "$snapshot", MethodTypeDesc.of(CD_Object)).checkcast(result).areturn()
        method(out, "restore", CD_void, CD_Record):
          _.aload(0).aload(1).invokevirtual(parent, "$restore", MethodTypeDesc.of(CD_void, CD_Object)).return_()

  /** Each of ours has the members of its Java namesake. Those that can be repeated go into Java's container. */
  private def annotations(all: List[Product]) =
    val translated = all.groupBy(javaAnnotation).toList.map: (javaClass, alike) =>
      val each = alike.map: annotation =>
        val members = annotation.productElementNames.zip(annotation.productIterator).map:
          case ("source", side: String) =>
            val source = descriptor(classOf[api.DurableStreamSlot.Source])
            AnnotationElement.of("source", AnnotationValue.ofEnum(source, side.toUpperCase(Locale.ROOT)))
          case (name, values: Seq[?]) => AnnotationElement.ofArray(name, values.map(AnnotationValue.of)*)
          case (name, value)          => AnnotationElement.of(name, AnnotationValue.of(value))
        Annotation.of(descriptor(javaClass), members.toSeq*)
      Option(javaClass.getAnnotation(classOf[java.lang.annotation.Repeatable])).fold(each.head): container =>
        val values = AnnotationElement.ofArray("value", each.map(AnnotationValue.ofAnnotation)*)
        Annotation.of(descriptor(container.value), values)
    translated.asJava

  private def javaAnnotation(annotation: Product): Class[?] = annotation match
    case _: agentDefinition   => classOf[api.AgentDefinition]
    case _: endpoint          => classOf[api.Endpoint]
    case _: clientSettable    => classOf[api.ClientSettable]
    case _: header            => classOf[api.Header]
    case _: durableStreamSlot => classOf[api.DurableStreamSlot]
    case _: durableStreams    => classOf[api.DurableStreamPolicy]

  private def nesting(outer: JavaType, inner: JavaType) =
    val simpleName = inner.name.stripPrefix(outer.name + "$")
    InnerClassInfo.of(
      inner.descriptor,
      Optional.of(outer.descriptor),
      Optional.of(simpleName),
      ACC_PUBLIC | ACC_STATIC | ACC_FINAL
    )

  private def build(self: JavaType, flags: Int, parent: ClassDesc, interfaces: List[ClassDesc] = Nil)(
      members: ClassBuilder => Any
  ) = ClassFile
    .of()
    .build(
      self.descriptor,
      out =>
        members(out.withFlags(ACC_PUBLIC | flags).withSuperclass(parent).withInterfaceSymbols(interfaces.asJava)): Unit
    )

  private def method(
      out: ClassBuilder,
      name: String,
      result: ClassDesc,
      parameters: ClassDesc*
  )(body: CodeBuilder => Any) =
    out.withMethodBody(name, MethodTypeDesc.of(result, parameters*), ACC_PUBLIC, body(_): Unit)

  private def array(code: CodeBuilder, element: ClassDesc, size: Int)(load: Int => Any) =
    code.loadConstant(size).anewarray(element)
    for index <- 0 until size do
      code.dup().loadConstant(index)
      load(index)
      code.aastore()
    code

  private def constant(value: Any) = value.asInstanceOf[ConstantDesc]

  private def descriptor(of: Class[?]) = ClassDesc.of(of.getName)

  private def typeOf(field: Field) = field.codec.javaType.descriptor

  private def signatureOf(field: Field) = field.codec.javaType.signature

  private def resultOf(method: Definition.Method) = method.result.fold(CD_void)(_.javaType.descriptor)
