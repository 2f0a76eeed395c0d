package dev.weir.schema.agent;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.weir.api.Claims;
import dev.weir.api.Principal;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaGraph;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The parameter types that say who is calling. Agent code trusts them, so no outside caller may write one. */
public final class CallerTypes {
    private static final SchemaGraph PRINCIPAL = Binding.of(Principal.class).graph();
    private static final SchemaGraph CLAIMS = Binding.of(Claims.class).graph();
    private static final JsonFactory JSON = new JsonFactory();

    private CallerTypes() {}

    public static boolean isPrincipal(Binding binding) {
        return binding.graph().equals(PRINCIPAL);
    }

    public static boolean isClaims(Binding binding) {
        return binding.graph().equals(CLAIMS);
    }

    /** Whether one of them is anywhere in a type. */
    public static boolean areIn(SchemaGraph graph) {
        return graph.defs().containsAll(PRINCIPAL.defs()) || graph.defs().containsAll(CLAIMS.defs());
    }

    /** Cuts members out of a method's arguments. The result is for comparing, and is not JSON. */
    static byte[] without(List<String> names, byte[] arguments) {
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        int from = 0;
        try (JsonParser parser = JSON.createParser(arguments)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren();
                if (names.contains(name)) {
                    kept.write(arguments, from, start - from);
                    from = (int) parser.currentLocation().getByteOffset();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        kept.write(arguments, from, arguments.length - from);
        return kept.toByteArray();
    }
}
