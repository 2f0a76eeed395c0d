package dev.weir.server.routes;

import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainText;
import dev.weir.schema.agent.CallerTypes;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Parameters.Parameter;
import dev.weir.server.routes.ArgumentBinding.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Works out where one endpoint takes each of its method's arguments from. */
final class BindingReader {
    private static final Pattern QUERY_NAME = Pattern.compile("[^{}?#%+\\s\\p{Cc}]+");
    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");
    private static final Set<String> STREAM_QUERY_NAMES = Set.of("offset", "live", "cursor", "token");

    private final MethodSchema method;
    private final Endpoint endpoint;
    private final List<Parameter> parameters;
    private final List<String> names;
    private final List<ArgumentBinding> bindings = new ArrayList<>();

    BindingReader(MethodSchema method, Endpoint endpoint) {
        this.method = method;
        this.endpoint = endpoint;
        this.parameters = method.parameters().list();
        this.names = parameters.stream().map(Parameter::name).toList();
    }

    /** Returns the path of the endpoint below its mount. */
    PathTemplate path() {
        return PathTemplate.parse(endpoint.path().split("\\?", 2)[0], problem -> wrong("the path " + problem));
    }

    /** Returns the bindings of the path in its order, then those of the query, the headers and the body. */
    List<ArgumentBinding> read() {
        checkNoNestedCaller();
        for (String variable : path().variables()) {
            bind(Location.PATH, variable, indexOf(variable));
        }
        int query = endpoint.path().indexOf('?');
        if (query >= 0) {
            for (String pair : endpoint.path().substring(query + 1).split("&", -1)) {
                bindQuery(pair);
            }
        }
        bindHeaders();
        bindBody();
        return List.copyOf(bindings);
    }

    private boolean isCaller(int index) {
        Binding binding = parameters.get(index).binding();
        return CallerTypes.isPrincipal(binding) || CallerTypes.isClaims(binding);
    }

    private void checkNoNestedCaller() {
        for (int index = 0; index < parameters.size(); index++) {
            if (!isCaller(index)
                    && CallerTypes.areIn(parameters.get(index).binding().graph())) {
                throw wrong("the parameter '" + names.get(index)
                        + "' holds a Principal or Claims, which a client could make up;"
                        + " take the caller as a parameter of the plain type Principal or Claims");
            }
        }
    }

    private void bindQuery(String pair) {
        String[] sides = pair.split("=", 2);
        String variable = sides.length == 2 ? PathTemplate.variableIn(sides[1]) : null;
        if (variable == null || !QUERY_NAME.matcher(sides[0]).matches()) {
            throw wrong("the query part '" + pair + "' is malformed; write name={parameter}, with & between parts");
        }
        if (method.hasStreams() && STREAM_QUERY_NAMES.contains(sides[0])) {
            throw wrong("the query name '" + sides[0] + "' belongs to stream reads, which use offset, live, cursor"
                    + " and token; choose another");
        }
        bind(Location.QUERY, sides[0], indexOf(variable));
    }

    private void bindHeaders() {
        for (java.lang.reflect.Parameter parameter : method.javaMethod().getParameters()) {
            Header header = parameter.getAnnotation(Header.class);
            if (header == null) {
                continue;
            }
            if (!HEADER_NAME.matcher(header.value()).matches()) {
                throw wrong("'" + header.value() + "' is not a header name; use letters, digits and hyphens");
            }
            bind(Location.HEADER, header.value(), indexOf(parameter.getName()));
        }
    }

    private void bindBody() {
        for (int index = 0; index < parameters.size(); index++) {
            Parameter parameter = parameters.get(index);
            if (parameter.binding().hasStreams() || isBound(index) || isCaller(index)) {
                continue;
            }
            if (endpoint.method().equals("GET") && !method.hasStreams()) {
                throw wrong("the parameter '" + parameter.name() + "' would come from the body, but a GET has none;"
                        + " bind it in the path, the query or a @Header, or use POST");
            }
            bindings.add(new ArgumentBinding(Location.BODY, parameter.name(), index, parameter.binding()));
        }
    }

    private void bind(Location location, String key, int index) {
        Parameter parameter = parameters.get(index);
        String subject = "the parameter '" + parameter.name() + "'";
        String place = location.name().toLowerCase(Locale.ROOT);
        if (parameter.binding().hasStreams()) {
            throw wrong(subject + " is a stream, which has a slot URL of its own; remove its " + place + " binding");
        }
        if (isCaller(index)) {
            throw wrong(subject + " is the caller, who is known from the token; remove its " + place + " binding");
        }
        if (isBound(index)) {
            throw wrong(subject + " is bound twice; keep one of its path, query and header bindings");
        }
        if (location == Location.PATH && !PlainText.isScalar(parameter.binding())) {
            throw wrong(subject + " is not a scalar or an enum, so it cannot be a path variable; move it to the query"
                    + " if it is an Optional or a List of those, or else to the body");
        }
        if (!PlainText.isScalarOrOptionOrList(parameter.binding())) {
            throw wrong(subject + " is not a scalar, an enum, or an Optional or a List of those; remove its " + place
                    + " binding to take it from the body");
        }
        for (ArgumentBinding other : bindings) {
            boolean same = location == Location.HEADER
                    ? other.key().equalsIgnoreCase(key)
                    : other.key().equals(key);
            if (same && other.location() == location) {
                throw wrong("the " + place + " name '" + key + "' is used twice; give each parameter its own");
            }
        }
        bindings.add(new ArgumentBinding(location, key, index, parameter.binding()));
    }

    private boolean isBound(int index) {
        return bindings.stream().anyMatch(binding -> binding.index() == index);
    }

    private int indexOf(String variable) {
        int index = names.indexOf(variable);
        if (index < 0) {
            throw wrong("the variable {" + variable + "} names no parameter; remove it, or use one of " + names);
        }
        return index;
    }

    DefinitionException wrong(String problemAndFix) {
        return new DefinitionException(
                method.javaMethod(), "in " + endpoint.method() + " " + endpoint.path() + ", " + problemAndFix);
    }
}
