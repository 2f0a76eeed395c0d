package dev.weir.state.value;

import dev.weir.state.bytecode.Body;
import dev.weir.state.bytecode.ClassCode;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A variable that a function has captured, with as much of its name and place as the class file tells. */
public record CapturedVariable(
        @Nullable String name, Class<?> type, @Nullable String place) {
    /** For each field of a function's class, in the order of its {@link Layout}. */
    private static final ClassValue<List<CapturedVariable>> VARIABLES = new ClassValue<>() {
        @Override
        protected List<CapturedVariable> computeValue(Class<?> function) {
            List<Field> fields = Layout.of(function).fields;
            return fields.stream()
                    .map(field ->
                            function.isHidden() ? ofLambda(function, fields, fields.indexOf(field)) : ofField(field))
                    .toList();
        }
    };

    /** Returns one of the variables that the instruction which makes a lambda captures. */
    public static CapturedVariable at(Body body, int at, int index) {
        ClassDesc type =
                ((InvokeDynamicInstruction) body.instruction(at)).typeSymbol().parameterType(index);
        return new CapturedVariable(body.nameOfOperand(at, index), body.load(type), body.place(at));
    }

    static CapturedVariable of(Class<?> function, int index) {
        return VARIABLES.get(function).get(index);
    }

    /** Says that it may change, and what to do about that. */
    public String obstacle() {
        String subject = name == null ? "a value of type " + type.getTypeName() : "the variable " + name;
        String copy = type == List.class || type == Set.class || type == Map.class
                ? ", or capture a " + type.getSimpleName() + ".copyOf of immutable values"
                : ", or carry it with fold";
        return subject + " is captured by a function" + (place == null ? "" : " at " + place)
                + " and may change. Keep it in a field" + copy;
    }

    private static CapturedVariable ofField(Field field) {
        String name =
                field.getName().startsWith("this$") ? null : field.getName().replaceFirst("^val\\$", "");
        return new CapturedVariable(
                name, field.getType(), field.getDeclaringClass().getName());
    }

    /** A lambda's class does not say which instruction made it, so this keeps what all that could have agree on. */
    private static CapturedVariable ofLambda(Class<?> lambda, List<Field> fields, int index) {
        List<CapturedVariable> candidates = new ArrayList<>();
        int hostEnd = lambda.getName().indexOf("$$Lambda");
        if (hostEnd > 0 && lambda.getInterfaces().length > 0) {
            Class<?> host = ClassCode.of(lambda.getNestHost())
                    .load(ClassDesc.of(lambda.getName().substring(0, hostEnd)));
            MethodTypeDesc factory = MethodTypeDesc.of(
                    describe(lambda.getInterfaces()[0]),
                    fields.stream().map(field -> describe(field.getType())).toList());
            for (Body body : ClassCode.of(host).bodies()) {
                body.positions()
                        .filter(at -> body.instruction(at) instanceof InvokeDynamicInstruction call
                                && call.typeSymbol().equals(factory))
                        .forEach(at -> candidates.add(at(body, at, index)));
            }
        }
        return new CapturedVariable(
                common(candidates, CapturedVariable::name),
                fields.get(index).getType(),
                common(candidates, CapturedVariable::place));
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.ofDescriptor(type.descriptorString());
    }

    private static @Nullable String common(
            List<CapturedVariable> candidates, Function<CapturedVariable, @Nullable String> part) {
        String first = candidates.isEmpty() ? null : part.apply(candidates.getFirst());
        return candidates.stream().allMatch(each -> Objects.equals(part.apply(each), first)) ? first : null;
    }
}
