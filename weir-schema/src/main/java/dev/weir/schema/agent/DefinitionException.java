package dev.weir.schema.agent;

import java.lang.reflect.Method;

/** An agent type is declared wrongly. The message names the class, the method if there is one, and the fix. */
public class DefinitionException extends RuntimeException {
    public DefinitionException(Class<?> type, String problemAndFix) {
        super(type.getName() + ": " + problemAndFix);
    }

    public DefinitionException(Method method, String problemAndFix) {
        super(method.getDeclaringClass().getName() + "." + method.getName() + ": " + problemAndFix);
    }
}
