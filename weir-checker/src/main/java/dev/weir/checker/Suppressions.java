package dev.weir.checker;

import dev.weir.api.ReplaySafe;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out what {@code @ReplaySafe} covers, and reports one that gives no reason. */
final class Suppressions {
    private final Program program;
    private final Report report;
    private final Map<AnnotatedElement, Boolean> known = new HashMap<>();

    Suppressions(Program program, Report report) {
        this.program = program;
        this.report = report;
    }

    /** Tells whether the method that starts at this site is covered. */
    boolean coversMethod(Site start) {
        Body body = start.body();
        Executable method = program.reflected(body.owner(), body.nameAndDescriptor());
        return covers(method == null || method.isSynthetic() ? body.owner() : method, start);
    }

    /** Returns the ids of the steps with which a constructor initializes covered fields. */
    Set<Integer> coveredInitializers(Site start) {
        Set<Integer> steps = new HashSet<>();
        if (start.body().name().equals(ConstantDescs.INIT_NAME)) {
            for (Field field : Members.of(start.body().owner()::getDeclaredFields)) {
                if (field.isAnnotationPresent(ReplaySafe.class)) {
                    steps.addAll(Slice.of(start.body(), field.getName()));
                }
            }
        }
        return steps;
    }

    boolean covers(@Nullable AnnotatedElement element, Site use) {
        if (element == null) {
            return false;
        }
        Boolean covered = known.get(element);
        if (covered == null) {
            ReplaySafe annotation = element.getDeclaredAnnotation(ReplaySafe.class);
            if (annotation != null && annotation.reason().isBlank()) {
                report.add(
                        use,
                        "@ReplaySafe on " + nameOf(element) + " has a blank reason",
                        "Say why a replay that gets other values there does no harm.");
            }
            covered = annotation != null || covers(enclosing(element), use);
            known.put(element, covered);
        }
        return covered;
    }

    private static @Nullable AnnotatedElement enclosing(AnnotatedElement element) {
        if (element instanceof Class<?> type) {
            Executable around =
                    type.getEnclosingMethod() != null ? type.getEnclosingMethod() : type.getEnclosingConstructor();
            return around != null ? around : type.getEnclosingClass();
        }
        return ((java.lang.reflect.Member) element).getDeclaringClass();
    }

    static String nameOf(AnnotatedElement element) {
        return switch (element) {
            case Class<?> type -> type.isAnonymousClass() ? type.getName() : type.getSimpleName();
            case Constructor<?> constructor -> "a constructor of " + nameOf(constructor.getDeclaringClass());
            case java.lang.reflect.Member member -> nameOf(member.getDeclaringClass()) + "." + member.getName();
            default -> element.toString();
        };
    }
}
