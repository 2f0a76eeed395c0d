package dev.weir.schema.agent;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Claims;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a caller's token has to say, as the annotations of an agent type or of an endpoint put it.
 *
 * @param owners the id fields that have to equal a claim
 */
public record AccessRule(List<Owner> owners, List<Requirement> required) {
    public static final AccessRule OPEN = new AccessRule(List.of(), List.of());

    /** The types that have one spelling for each value, and one value for each spelling. */
    private static final Set<SchemaGraph> OWNER_TYPES = Stream.of(String.class, UUID.class, Integer.class, Long.class)
            .map(type -> Binding.of(type).graph())
            .collect(Collectors.toUnmodifiableSet());

    public record Owner(String field, String claim) {
        @Override
        public String toString() {
            return "the token's " + claim + " has to equal the agent's " + field;
        }
    }

    /** A claim that has to have one of some values. */
    public record Requirement(String claim, List<String> values) {
        @Override
        public String toString() {
            return "the token's " + claim + " has to have " + String.join(" or ", values);
        }
    }

    static AccessRule of(Class<?> type, Parameters id) {
        AgentDefinition definition = type.getAnnotation(AgentDefinition.class);
        Function<String, DefinitionException> wrong = problem -> new DefinitionException(type, problem);
        return new AccessRule(
                        Stream.of(definition.owner())
                                .map(text -> owner(text, id, wrong))
                                .toList(),
                        List.of())
                .and(definition.requires(), wrong);
    }

    private static Owner owner(String text, Parameters id, Function<String, DefinitionException> wrong) {
        String[] sides = text.split("=", 2);
        Owner owner = new Owner(sides[0].strip(), sides.length == 2 ? sides[1].strip() : "sub");
        Parameters.Parameter field = id.list().stream()
                .filter(each ->
                        each.name().equals(owner.field()) && !owner.claim().isEmpty())
                .findAny()
                .orElseThrow(() -> wrong.apply("the owner \"" + text
                        + "\" is not FIELD or FIELD=CLAIM; use a field of the Id, which has "
                        + id.list().stream().map(Parameters.Parameter::name).toList()));
        if (!OWNER_TYPES.contains(field.binding().graph())) {
            throw wrong.apply("the Id field '" + field.name()
                    + "' cannot be compared with a claim; make it a plain String, UUID, int or long");
        }
        return owner;
    }

    /** Returns this rule together with more required claims. */
    public AccessRule and(String[] requires, Function<String, DefinitionException> wrong) {
        List<Requirement> all = new ArrayList<>(required);
        for (String text : requires) {
            String[] sides = text.split("=", 2);
            List<String> values = sides.length < 2
                    ? List.of("")
                    : Stream.of(sides[1].split(" or ", -1)).map(String::strip).toList();
            if (sides[0].isBlank() || values.contains("")) {
                throw wrong.apply("requires = \"" + text
                        + "\" is not CLAIM=VALUE; write it like \"scope=chat\" or \"roles=admin or support\"");
            }
            all.add(new Requirement(sides[0].strip(), values));
        }
        return new AccessRule(owners, List.copyOf(all));
    }

    public AccessRule and(AccessRule other) {
        return new AccessRule(
                Stream.concat(owners.stream(), other.owners.stream()).distinct().toList(),
                Stream.concat(required.stream(), other.required.stream())
                        .distinct()
                        .toList());
    }

    /** Whether it asks for nothing. */
    public boolean isOpen() {
        return owners.isEmpty() && required.isEmpty();
    }

    /** Whether it says itself whose tokens count. */
    public boolean namesIssuer() {
        return Stream.concat(
                        owners.stream().map(Owner::claim), required.stream().map(Requirement::claim))
                .anyMatch("iss"::equals);
    }

    /** Returns the first condition that the claims do not meet for the agent with these id values, or null. */
    public @Nullable String unmet(Claims claims, Parameters id, Object[] idValues) {
        for (Owner owner : owners) {
            // The id may be that of an earlier revision, and lack the field.
            boolean owns = IntStream.range(0, idValues.length)
                    .anyMatch(i -> id.list().get(i).name().equals(owner.field())
                            && claims.has(owner.claim(), idValues[i].toString()));
            if (!owns) {
                return owner.toString();
            }
        }
        return required.stream()
                .filter(need -> need.values().stream().noneMatch(value -> claims.has(need.claim(), value)))
                .map(Requirement::toString)
                .findFirst()
                .orElse(null);
    }

    /** Returns its conditions in words. */
    public List<String> conditions() {
        return Stream.concat(owners.stream(), required.stream())
                .map(Object::toString)
                .toList();
    }
}
