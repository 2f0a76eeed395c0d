package dev.weir.checker;

import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A method of the application. There is one object for each. */
final class Body {
    private final Class<?> owner;
    private final MethodModel model;
    private final @Nullable String file;
    private @Nullable List<Step> steps;
    private @Nullable ControlFlow control;
    private @Nullable Map<Integer, List<Step>> users;

    Body(Class<?> owner, MethodModel model, @Nullable String file) {
        this.owner = owner;
        this.model = model;
        this.file = file;
    }

    Class<?> owner() {
        return owner;
    }

    MethodModel model() {
        return model;
    }

    String name() {
        return model.methodName().stringValue();
    }

    boolean has(AccessFlag flag) {
        return model.flags().has(flag);
    }

    /** Returns the types of the parameters, the receiver first. */
    List<ClassDesc> parameters() {
        List<ClassDesc> types = new ArrayList<>(model.methodTypeSymbol().parameterList());
        if (!has(AccessFlag.STATIC)) {
            types.addFirst(ClassDesc.of(owner.getName()));
        }
        return types;
    }

    List<Step> steps() {
        if (steps == null) {
            steps = model.code().isEmpty() ? List.of() : StackSimulation.stepsOf(control(), parameters());
        }
        return steps;
    }

    ControlFlow control() {
        if (control == null) {
            control = new ControlFlow(model.code().orElseThrow());
        }
        return control;
    }

    /** Returns the steps that have the value of a step or parameter as an operand. */
    List<Step> usersOf(int id) {
        if (users == null) {
            users = new HashMap<>();
            for (Step step : steps()) {
                for (Set<Integer> origins : step.operands()) {
                    for (int origin : origins) {
                        users.computeIfAbsent(origin, _ -> new ArrayList<>()).add(step);
                    }
                }
            }
        }
        return users.getOrDefault(id, List.of());
    }

    String nameAndDescriptor() {
        return name() + model.methodType().stringValue();
    }

    int firstLine() {
        return steps().isEmpty() ? 0 : steps().getFirst().line();
    }

    /** Tells whether this is as simple as an accessor, so that it is cheap to examine afresh for each caller. */
    boolean isTrivial() {
        return steps().size() <= 8
                && steps().stream()
                        .noneMatch(step -> step.instruction() instanceof InvokeInstruction
                                || step.instruction() instanceof InvokeDynamicInstruction);
    }

    boolean isGeneratedForRecord() {
        return owner.isRecord()
                && steps().stream()
                        .anyMatch(step -> step.instruction() instanceof InvokeDynamicInstruction invoke
                                && invoke.bootstrapMethod()
                                        .owner()
                                        .displayName()
                                        .equals("ObjectMethods"));
    }

    String path() {
        String folder = owner.getPackageName().replace('.', '/');
        return file == null
                ? owner.getName().replace('.', '/') + ".class"
                : (folder.isEmpty() ? "" : folder + "/") + file;
    }

    StackTraceElement frame(int line) {
        return new StackTraceElement(owner.getName(), name(), file, line > 0 ? line : -1);
    }
}
