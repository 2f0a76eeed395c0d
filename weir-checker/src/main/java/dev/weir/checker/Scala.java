package dev.weir.checker;

import java.lang.classfile.instruction.FieldInstruction;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;

/** What the check knows of Scala's compiler and library, besides the rows in {@link Rules}. It goes by names alone. */
final class Scala {
    /** The method that {@code derives Agent} adds. It constructs every type that Weir decodes for the agent. */
    static final String DERIVED = "derived$Agent()Ldev/weir/scaladsl/Agent;";

    private static final Pattern LAZY_VAL = Pattern.compile(".*\\$lzy\\d+");
    private static final Pattern CHANGING_METHODS =
            Pattern.compile("\\$(plus|minus).*\\$eq.*|\\w+InPlace\\w*|(add|subtract)(One|All)|(append|prepend|insert"
                    + "|remove|enqueue|dequeue|push|pop)(All)?|add|put|update|updateWith|getOrElseUpdate|clear");

    private Scala() {}

    static boolean isAgentTrait(Class<?> type, Program program) {
        return type.isInterface()
                && program.supertypes(type).stream()
                        .anyMatch(parent -> parent.getName().equals("dev.weir.scaladsl.BaseAgent"));
    }

    /** The field of a lazy val, or of an object's val that comes from a trait, is not final but is set once. */
    static boolean isSetOnce(Field field) {
        return LAZY_VAL.matcher(field.getName()).matches()
                || (Modifier.isStatic(field.getModifiers())
                        && Members.of(field.getDeclaringClass()::getDeclaredMethods).stream()
                                .anyMatch(
                                        method -> method.getName().endsWith("$_setter_$" + field.getName() + "_$eq")));
    }

    /** A lazy val's reader waits here only while another thread computes the value. */
    static boolean isPartOfLazyVal(Call call) {
        return call.owner().getName().startsWith("scala.runtime.LazyVals$");
    }

    /** A local var that a lambda uses lives in an object such as an {@code IntRef}. */
    static boolean isCapturedVariable(FieldInstruction access) {
        return access.owner().asInternalName().matches("scala/runtime/\\w+Ref");
    }

    static boolean isMutableCollection(Class<?> type) {
        return type.getPackageName().matches("scala\\.collection\\.(mutable|concurrent)");
    }

    static boolean changesReceiver(Call call) {
        return isMutableCollection(call.owner())
                && CHANGING_METHODS.matcher(call.name()).matches();
    }
}
