package dev.weir.server.routes;

import dev.weir.api.Endpoint;
import dev.weir.api.RefusedException;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaType;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.schema.agent.MethodSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * How an endpoint says no.
 *
 * @param errStatus the status of a {@code Result.err}
 * @param refusals the codes that its code refuses with, by status. They only describe it
 */
public record DeclaredErrors(int errStatus, SortedMap<Integer, List<String>> refusals) {
    private static final int DEFAULT_ERR_STATUS = 500;

    static DeclaredErrors of(MethodSchema method, Endpoint endpoint, Function<String, DefinitionException> wrong) {
        int errStatus = endpoint.errStatus();
        if (errStatus < 400 || errStatus > 599) {
            throw wrong.apply("errStatus is " + errStatus + "; use a status from 400 to 599");
        }
        if (errStatus != DEFAULT_ERR_STATUS && !answersWithResult(method)) {
            throw wrong.apply("errStatus is for a method that returns a Result and has no streams; remove it");
        }
        SortedMap<Integer, List<String>> refusals = new TreeMap<>();
        for (String text : endpoint.refuses()) {
            String[] words = text.strip().split("\\s+", 2);
            try {
                RefusedException refusal =
                        new RefusedException(Integer.parseInt(words[0]), words.length < 2 ? "" : words[1], "");
                refusals.computeIfAbsent(refusal.status(), _ -> new ArrayList<>())
                        .add(refusal.code());
            } catch (IllegalArgumentException _) {
                throw wrong.apply("refuses = \"" + text
                        + "\" is not a status from 400 to 499 and a code; write it like \"409 SOLD_OUT\"");
            }
        }
        return new DeclaredErrors(errStatus, refusals);
    }

    private static boolean answersWithResult(MethodSchema method) {
        Binding result = method.result();
        if (result == null || method.hasStreams()) {
            return false;
        }
        SchemaType type = result.graph().resolve(result.type());
        while (type instanceof SchemaType.OptionType option) {
            type = result.graph().resolve(option.inner());
        }
        return type instanceof SchemaType.ResultType;
    }
}
