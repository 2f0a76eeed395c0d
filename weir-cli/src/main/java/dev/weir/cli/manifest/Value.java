package dev.weir.cli.manifest;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A YAML value that knows its place. Errors quote keys but never values, since a manifest may hold tokens.
 *
 * @param path the keys that lead to it, joined by dots; empty for the document
 * @param location the line of its key, or its own first line if it has none
 */
record Value(String path, Location location, Node node) {
    private static final Pattern TRUE = Pattern.compile("(?i)true|yes|on");

    static Value parse(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        Node document;
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
            document = new Yaml(options).compose(text);
        } catch (MarkedYAMLException e) {
            throw syntaxError(file, e);
        } catch (IOException | YAMLException e) {
            throw new ManifestException(
                    e.getCause() instanceof CharacterCodingException
                            ? file + ": This is not UTF-8 text. Save the file as UTF-8."
                            : file + ": Cannot read this file as YAML: " + e.getMessage());
        }
        if (document == null) {
            throw new Location(file, 1).error("The manifest is empty. Start it with a line such as 'app: my-app'.");
        }
        return new Value("", Location.of(file, document.getStartMark()), document);
    }

    /** The exception's own message would quote the line. */
    private static ManifestException syntaxError(Path file, MarkedYAMLException e) {
        String context = e.getContext() == null ? "" : ", " + e.getContext();
        if (e.getContextMark() != null) {
            context += " from line " + Location.of(file, e.getContextMark()).line();
        }
        return Location.of(file, e.getProblemMark())
                .error("This is not valid YAML: " + e.getProblem() + context + ". Check the indentation and quotes.");
    }

    /** Returns the entries of a mapping, in order. A key with nothing after it has none. */
    Map<String, Value> entries() {
        Map<String, Value> entries = new LinkedHashMap<>();
        if (isNull()) {
            return entries;
        }
        if (!(node instanceof MappingNode mapping)) {
            throw mustBe("a mapping, with one 'key: value' on each line");
        }
        for (NodeTuple entry : mapping.getValue()) {
            Location at = Location.of(location.file(), entry.getKeyNode().getStartMark());
            if (!(entry.getKeyNode() instanceof ScalarNode keyNode)) {
                throw at.error("A key must be a plain name. If this is text in braces, put it in quotes.");
            }
            String key = keyNode.getValue();
            Value earlier =
                    entries.put(key, new Value(path.isEmpty() ? key : path + "." + key, at, entry.getValueNode()));
            if (earlier != null) {
                throw at.error("'" + key + "' is already set on line " + earlier.location.line() + ". Remove one.");
            }
        }
        return entries;
    }

    /** Returns the items of a list. A key with nothing after it has none. */
    List<Value> items() {
        if (isNull()) {
            return List.of();
        }
        if (!(node instanceof SequenceNode sequence)) {
            throw mustBe("a list, with '- ' before each item");
        }
        return sequence.getValue().stream()
                .map(item -> new Value(path + "[]", Location.of(location.file(), item.getStartMark()), item))
                .toList();
    }

    String text(Pattern form, String description) {
        if (isNull()
                || !(node instanceof ScalarNode scalar)
                || !form.matcher(scalar.getValue()).matches()) {
            throw mustBe(description);
        }
        return scalar.getValue();
    }

    boolean flag() {
        if (!(node instanceof ScalarNode scalar) || !node.getTag().equals(Tag.BOOL)) {
            throw mustBe("true or false, without quotes");
        }
        return TRUE.matcher(scalar.getValue()).matches();
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    private boolean isNull() {
        return node.getTag().equals(Tag.NULL);
    }

    private ManifestException mustBe(String description) {
        return location.error((path.isEmpty() ? "The manifest" : "'" + path + "'") + " must be " + description + ".");
    }
}
