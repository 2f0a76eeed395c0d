package dev.weir.state.fields;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a class's code shows of how it uses its fields. A field is given by its name in the class file. */
final class Bytecode {
    private final Map<String, ClassModel> classes = new LinkedHashMap<>();
    private final boolean isComplete;

    /** The fields that some code reads, those that it assigns, and the text of that code. */
    record Use(Set<String> read, Set<String> assigned, List<String> instructions) {}

    /** Reads a class and its superclasses. In one without a class file, nothing is found. */
    Bytecode(Class<?> type) {
        Members.hierarchy(type).forEach(this::read);
        isComplete = classes.size() == Members.hierarchy(type).size();
    }

    /** Has calls followed into further classes, also through their interfaces. */
    Bytecode with(Set<Class<?>> others) {
        for (Class<?> other : others) {
            Members.hierarchy(other).forEach(this::read);
            Stream.of(other.getInterfaces())
                    .filter(each -> !Forms.isOfJdk(each))
                    .forEach(this::read);
        }
        return this;
    }

    /** Returns the use of fields by the methods of a name, and by the methods and lambdas of the class that they call. */
    Use useBy(String method) {
        Use use = new Use(new HashSet<>(), new HashSet<>(), new ArrayList<>());
        Set<String> called = new HashSet<>(Set.of(method));
        for (Deque<String> ahead = new ArrayDeque<>(called); !ahead.isEmpty(); ) {
            String name = ahead.poll();
            methods()
                    .filter(each -> each.methodName().equalsString(name))
                    .flatMap(each -> code(each).stream())
                    .forEach(instruction -> {
                        use.instructions.add(instruction.toString());
                        if (instruction instanceof FieldInstruction field
                                && classes.containsKey(field.owner().asInternalName())) {
                            (field.opcode() == Opcode.PUTFIELD ? use.assigned : use.read)
                                    .add(field.name().stringValue());
                        }
                        callees(instruction)
                                .filter(callee -> !callee.equals(ConstantDescs.INIT_NAME) && called.add(callee))
                                .forEach(ahead::add);
                    });
        }
        return use;
    }

    /** Whether a record's constructors put anything but their unchanged parameters into its fields. */
    boolean rewritesComponents(String canonicalDescriptor) {
        return !isComplete
                || methods()
                        .filter(method ->
                                isConstructor(method) && method.methodType().equalsString(canonicalDescriptor))
                        .map(Bytecode::code)
                        .anyMatch(code -> code.stream().anyMatch(StoreInstruction.class::isInstance)
                                || IntStream.range(1, code.size())
                                        .anyMatch(i -> code.get(i).opcode() == Opcode.PUTFIELD
                                                && !(code.get(i - 1) instanceof LoadInstruction)));
    }

    /** Returns the indexes of the objects that a constructor does more with than test for null and put into a field. */
    List<Integer> inspectedParameters(String descriptor) {
        List<Instruction> code = methods()
                .filter(method -> isConstructor(method) && method.methodType().equalsString(descriptor))
                .flatMap(method -> code(method).stream())
                .toList();
        Set<Integer> slots = new HashSet<>();
        for (int i = 0; i < code.size(); i++) {
            if (code.get(i) instanceof LoadInstruction load && load.typeKind() == TypeKind.REFERENCE) {
                Instruction next = code.get(code.get(i + 1) instanceof ConstantInstruction ? i + 2 : i + 1);
                boolean isNullTest = next.opcode() == Opcode.IFNULL
                        || next.opcode() == Opcode.IFNONNULL
                        || (next instanceof InvokeInstruction call
                                && call.name().stringValue().matches("(?i).*no[nt]null"));
                if (!isNullTest && code.get(i + 1).opcode() != Opcode.PUTFIELD) {
                    slots.add(load.slot());
                }
            }
        }
        List<Integer> inspected = new ArrayList<>();
        MethodTypeDesc type = MethodTypeDesc.ofDescriptor(descriptor);
        for (int i = 0, slot = 1; i < type.parameterCount(); i++) {
            if (slots.contains(slot)) {
                inspected.add(i);
            }
            slot += TypeKind.from(type.parameterType(i)).slotSize();
        }
        return List.copyOf(inspected);
    }

    /** Whether the methods of a name use an instance field that is not final, of any class. */
    boolean usesChangingField(String method, @Nullable ClassLoader loader) {
        return methods()
                .filter(each -> each.methodName().equalsString(method))
                .flatMap(each -> code(each).stream())
                .anyMatch(instruction -> instruction instanceof FieldInstruction field
                        && Names.tryLoad(field.owner().asInternalName().replace('/', '.'), loader)
                                .map(owner ->
                                        Members.of(owner).find(field.name().stringValue()))
                                .filter(member -> !member.isFinal())
                                .isPresent());
    }

    /** Returns the fields that get a parameter of the outermost constructor or of an injecting setter, and are assigned nothing else anywhere. */
    Set<String> assignedFromParameters(Class<?> type) {
        Set<String> injected = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (MethodModel method : methods().toList()) {
            if (isConstructor(method)
                    ? ownerOf(method).equals(type.getName().replace('.', '/'))
                    : isInjecting(method)) {
                follow(
                        method,
                        IntStream.range(0, method.methodTypeSymbol().parameterCount())
                                .mapToObj(i -> true)
                                .toList(),
                        injected,
                        others);
            }
        }
        Bytecode nest = new Bytecode(type);
        Members.hierarchy(type).stream()
                .flatMap(owner -> Stream.of(owner.getNestMembers()))
                .forEach(nest::read);
        nest.methods()
                .filter(method ->
                        !((isConstructor(method) || isInjecting(method)) && classes.containsKey(ownerOf(method))))
                .flatMap(method -> code(method).stream())
                .forEach(instruction -> {
                    if (instruction instanceof FieldInstruction field
                            && field.opcode() == Opcode.PUTFIELD
                            && classes.containsKey(field.owner().asInternalName())) {
                        others.add(field.name().stringValue());
                    }
                });
        injected.removeAll(others);
        return injected;
    }

    /** Follows a constructor, of whose parameters those that are {@code given} come from outside. */
    private void follow(MethodModel constructor, List<Boolean> given, Set<String> injected, Set<String> others) {
        Set<Integer> slots = new HashSet<>();
        int slot = 1;
        for (int i = 0; i < given.size(); i++) {
            if (given.get(i)) {
                slots.add(slot);
            }
            slot += TypeKind.from(constructor.methodTypeSymbol().parameterType(i))
                    .slotSize();
        }
        // The top of the stack, as far as it is known: whether each value came from outside.
        List<Boolean> top = new ArrayList<>();
        for (CodeElement element : constructor.code().orElseThrow()) {
            switch (element) {
                case LoadInstruction load -> top.add(slots.contains(load.slot()));
                case ConstantInstruction _ -> top.add(false);
                case TypeCheckInstruction cast when cast.opcode() == Opcode.CHECKCAST -> {}
                case InvokeInstruction call
                when call.name().equalsString("requireNonNull")
                        && top.size() >= call.typeSymbol().parameterCount() ->
                    top.subList(top.size() - call.typeSymbol().parameterCount() + 1, top.size())
                            .clear();
                case Instruction other -> {
                    if (other instanceof StoreInstruction store) {
                        slots.remove(store.slot());
                    } else if (other instanceof FieldInstruction field && field.opcode() == Opcode.PUTFIELD) {
                        (!top.isEmpty() && top.getLast() ? injected : others)
                                .add(field.name().stringValue());
                    } else if (other instanceof InvokeInstruction call) {
                        int count = call.typeSymbol().parameterCount();
                        List<Boolean> passed = IntStream.range(top.size() - count, top.size())
                                .mapToObj(i -> i >= 0 && top.get(i))
                                .toList();
                        constructorCalled(call)
                                .filter(next -> !next.equals(constructor))
                                .ifPresent(next -> follow(next, passed, injected, others));
                    }
                    top.clear();
                }
                default -> {}
            }
        }
    }

    private Optional<MethodModel> constructorCalled(InvokeInstruction call) {
        return methods()
                .filter(method -> ownerOf(method).equals(call.owner().asInternalName()))
                .filter(method -> isConstructor(method)
                        && call.name().equalsString(ConstantDescs.INIT_NAME)
                        && method.methodType().equalsString(call.type().stringValue()))
                .findFirst();
    }

    private Stream<String> callees(Instruction instruction) {
        return switch (instruction) {
            case InvokeInstruction call
            when classes.containsKey(call.owner().asInternalName()) ->
                Stream.of(call.name().stringValue());
            case InvokeDynamicInstruction lambda ->
                lambda.bootstrapArgs().stream()
                        .flatMap(argument -> argument instanceof DirectMethodHandleDesc target
                                        && classes.values().stream()
                                                .anyMatch(owner -> owner.thisClass()
                                                        .asSymbol()
                                                        .equals(target.owner()))
                                ? Stream.of(target.methodName())
                                : Stream.empty());
            default -> Stream.empty();
        };
    }

    private Stream<MethodModel> methods() {
        return classes.values().stream().flatMap(owner -> owner.methods().stream());
    }

    private static String ownerOf(MethodModel method) {
        return method.parent().orElseThrow().thisClass().asInternalName();
    }

    private static boolean isInjecting(MethodModel method) {
        return method.code().isPresent()
                && method.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                        .flatMap(attribute -> attribute.annotations().stream())
                        .anyMatch(annotation -> AgentFields.INJECTING.contains(
                                Names.simple(annotation.classSymbol().displayName())));
    }

    private static boolean isConstructor(MethodModel method) {
        return method.methodName().equalsString(ConstantDescs.INIT_NAME);
    }

    private static List<Instruction> code(MethodModel method) {
        return method.code().stream()
                .flatMap(CodeModel::elementStream)
                .filter(Instruction.class::isInstance)
                .map(Instruction.class::cast)
                .toList();
    }

    private void read(Class<?> type) {
        String name = type.getName().replace('.', '/');
        try (InputStream in = type.getResourceAsStream("/" + name + ".class")) {
            if (in != null) {
                classes.putIfAbsent(name, ClassFile.of().parse(in.readAllBytes()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the class file of " + type.getName(), e);
        }
    }
}
