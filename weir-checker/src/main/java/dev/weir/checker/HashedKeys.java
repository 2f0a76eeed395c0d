package dev.weir.checker;

import dev.weir.checker.Thing.Container;
import dev.weir.checker.Thing.Elements;
import dev.weir.checker.Thing.Elements.Role;
import dev.weir.checker.Thing.Gathering;
import dev.weir.checker.Thing.Lambda;
import dev.weir.checker.Thing.Plain;
import dev.weir.checker.Thing.Unordered;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows values with identity hash codes through collections and streams, and marks the hash tables that get them. */
final class HashedKeys {
    private static final String COLLECT_IN_ORDER = "Give the collector a collection that keeps an order:"
            + " groupingBy(key, LinkedHashMap::new, toList()), toMap(key, value, merge, LinkedHashMap::new)"
            + " or toCollection(LinkedHashSet::new).";

    private static final Pattern KEYING = Pattern.compile("add|put|putIfAbsent|merge|compute(IfAbsent)?");
    private static final Pattern KEEPING = Pattern.compile("stream|filter|sorted|distinct|limit|skip|peek|concat|clone"
            + "|(take|drop)While|toList|subList|reversed|copyOf|unmodifiable\\w+|asList|of");

    private final IdentityHashes hashes;

    HashedKeys(IdentityHashes hashes) {
        this.hashes = hashes;
    }

    /** Notes what the declared type of a field, a parameter or a result says about its elements. */
    void declare(Type type, Flow value) {
        if (type instanceof Class<?> array && array.isArray()) {
            declare(Role.ITEM, array.getComponentType(), value);
        } else if (type instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
            Type[] parts = generic.getActualTypeArguments();
            if (Map.class.isAssignableFrom(raw) && parts.length == 2) {
                declare(Role.KEY, parts[0], value);
                declare(Role.VALUE, parts[1], value);
            } else if (Iterable.class.isAssignableFrom(raw) || raw == Stream.class) {
                declare(Role.ITEM, parts[0], value);
            }
        }
    }

    private void declare(Role role, Type element, Flow value) {
        if (hashes.areUsedBy(element)) {
            value.add(new Elements(role, classOf(element)));
        }
    }

    private static Class<?> classOf(Type type) {
        return switch (type) {
            case ParameterizedType generic -> classOf(generic.getRawType());
            case WildcardType wildcard -> classOf(wildcard.getUpperBounds()[0]);
            default -> (Class<?>) type;
        };
    }

    void call(Site site, Call call, List<Flow> operands, Flow result) {
        String name = call.name();
        boolean onCollection = call.firstArgument() == 1 && (call.isOn(Collection.class) || call.isOn(Map.class));
        Role keys = call.isOn(Map.class) ? Role.KEY : Role.ITEM;
        if (call.owner() == Collectors.class) {
            collector(site, call, operands, result);
        } else if (call.owner() == Function.class && name.equals("identity")) {
            result.add(Plain.IDENTITY);
        } else if (call.owner() == EnumSet.class && call.kind() == Call.Kind.STATIC) {
            result.add(new Elements(Role.ITEM, Enum.class));
        } else if (call.owner() == EnumMap.class && call.isConstructor()) {
            insert(site, operands.getFirst(), Role.KEY, Enum.class);
        } else if (onCollection && KEYING.matcher(name).matches()) {
            eachKey(operands.get(1), key -> insert(site, operands.getFirst(), keys, key));
        } else if ((onCollection || call.owner() == Collections.class) && name.matches("<init>|addAll|putAll")) {
            operands.stream()
                    .skip(1)
                    .forEach(source -> each(source, keys, key -> insert(site, operands.getFirst(), keys, key)));
        } else if (onCollection && name.matches("keySet|values")) {
            each(operands.getFirst(), name.equals("keySet") ? Role.KEY : Role.VALUE, itemsOf(result));
        } else if (call.isOn(Stream.class) && name.matches("map|flatMap|collect") && operands.size() == 2) {
            stage(name, operands.getFirst(), operands.getLast(), result);
        } else if ((call.owner().getName().startsWith("java.") || Program.isApi(call.owner()))
                && KEEPING.matcher(name).matches()) {
            keep(call, operands, result);
        }
    }

    private void keep(Call call, List<Flow> operands, Flow result) {
        boolean listed = call.name().equals("of")
                && !(operands.size() == 1 && call.type().parameterType(0).isArray());
        if (!listed) {
            for (Role role : Role.values()) {
                operands.forEach(source -> each(source, role, type -> result.add(new Elements(role, type))));
            }
        } else if (call.isOn(Collection.class) || call.isOn(Stream.class)) {
            operands.forEach(item -> eachKey(item, itemsOf(result)));
        }
    }

    private void stage(String name, Flow stream, Flow argument, Flow result) {
        switch (name) {
            case "map" -> eachResult(argument, itemsOf(result));
            case "flatMap" -> argument.each(Lambda.class, lambda -> each(lambda.results, Role.ITEM, itemsOf(result)));
            default -> argument.each(Gathering.class, into -> each(stream, Role.ITEM, gather(into, result)));
        }
    }

    private void collector(Site site, Call call, List<Flow> operands, Flow result) {
        Gathering table = new Gathering("the result of " + call.describe() + IterationOrder.madeAt(site));
        switch (call.name()) {
            case "toList", "toUnmodifiableList" -> result.add(Gathering.IN_ORDER);
            case "toSet", "toCollection" -> ifHashed(site, call, operands, () -> result.add(table));
            case "groupingBy", "groupingByConcurrent", "toMap", "toConcurrentMap" ->
                ifHashed(site, call, operands, () -> {
                    eachResult(operands.getFirst(), gather(table, result));
                    operands.getFirst().each(key -> {
                        if (key == Plain.IDENTITY) {
                            result.add(table);
                        }
                    });
                });
            case "mapping" ->
                operands.getLast().each(Gathering.class, into -> eachResult(operands.getFirst(), gather(into, result)));
            case "filtering" -> operands.getLast().into(result);
            default -> {}
        }
    }

    /** A collector fills a hash table unless its supplier makes something else. */
    private static void ifHashed(Site site, Call call, List<Flow> operands, Runnable then) {
        if (site.suppressed()) {
            return;
        }
        for (int i = 0; i < operands.size(); i++) {
            if (call.type().parameterType(i).displayName().equals("Supplier")) {
                operands.get(i)
                        .each(
                                Lambda.class,
                                supplier -> supplier.results.each(Container.class, made -> {
                                    if (IterationOrder.isHashed(made.type())) {
                                        then.run();
                                    }
                                }));
                return;
            }
        }
        then.run();
    }

    private static Consumer<Class<?>> gather(Gathering into, Flow result) {
        String table = into.hashTable();
        return table == null ? itemsOf(result) : key -> result.add(unordered(table + ",", key, COLLECT_IN_ORDER));
    }

    private static void insert(Site site, Flow collection, Role role, Class<?> key) {
        collection.each(Container.class, container -> {
            container.facts().add(new Elements(role, key));
            if (IterationOrder.isHashed(container.type()) && !site.suppressed()) {
                container.facts().add(unordered("a " + container.type().getSimpleName(), key, IterationOrder.REKEY));
            }
        });
    }

    private static Unordered unordered(String table, Class<?> key, String replacement) {
        return new Unordered(
                table + " whose keys of type " + Suppressions.nameOf(key) + " have identity hash codes", replacement);
    }

    private void eachResult(Flow function, Consumer<Class<?>> listener) {
        function.each(Lambda.class, lambda -> {
            if (hashes.areUsedBy(lambda.resultType)) {
                listener.accept(lambda.resultType);
            } else if (lambda.resultType.isInterface() || lambda.resultType == Object.class) {
                eachKey(lambda.results, listener);
            }
        });
    }

    /** A list of enum constants is as bad a key as one of them. */
    private void eachKey(Flow key, Consumer<Class<?>> listener) {
        hashes.each(key, listener);
        key.each(Elements.class, elements -> listener.accept(elements.type()));
    }

    private void each(Flow collection, Role role, Consumer<Class<?>> listener) {
        collection.each(thing -> {
            switch (thing) {
                case Elements elements when elements.role() == role -> listener.accept(elements.type());
                case Container container -> each(container.facts(), role, listener);
                case Thing.Array array when role == Role.ITEM -> hashes.each(array.elements(), listener);
                default -> {}
            }
        });
    }

    private static Consumer<Class<?>> itemsOf(Flow collection) {
        return type -> collection.add(new Elements(Role.ITEM, type));
    }
}
