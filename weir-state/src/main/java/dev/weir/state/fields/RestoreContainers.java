package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Restore} that builds and fills each {@link Container}, and sees that none loses an element. */
final class RestoreContainers {
    private final Restore restore;
    private final @Nullable ClassLoader loader;
    private final Map<String, Container> scala = new HashMap<>();
    private final List<Filling> fillings = new ArrayList<>();

    private record Filling(
            Container kind, Object target, @Nullable Object[] contents, String place) {}

    RestoreContainers(Restore restore, @Nullable ClassLoader loader) {
        this.restore = restore;
        this.loader = loader;
    }

    int count() {
        return fillings.size();
    }

    /** Forgets the containers of an attempt that failed. */
    void keepFirst(int count) {
        fillings.subList(count, fillings.size()).clear();
    }

    /** @param target the object to fill or reuse, if the constructor has made one */
    Object read(Object[] node, Declared expected, @Nullable Object target, String place) {
        String[] header = Image.header(node);
        Container known = Containers.tagged(header[0]);
        Container stored =
                known != null ? known : scala.computeIfAbsent(header[0], tag -> ScalaCollections.tagged(tag, loader));
        Container kind = target == null ? stored : (Container) Form.of(target.getClass());
        if (target == null && header.length > 1) {
            throw Mismatch.notRemade();
        }
        Declared type = target != null && kind.isSubclass()
                ? restore.narrowed(expected, target.getClass()).widenedTo(kind.type)
                : restore.narrowed(expected, kind.type);
        List<@Nullable Object> existing = target == null ? List.of() : Anchors.fixedParts(target);
        boolean isSameKind = kind.header[0].equals(header[0]);
        @Nullable Object[] settings = new Object[isSameKind ? stored.settingCount : 0];
        for (int i = 0; i < settings.length; i++) {
            Object image = node[1 + i];
            if (image instanceof String[] atom && (Image.isKept(atom) || atom[0].equals(Image.FIELD))) {
                // A comparator that the constructor made may read fields that have not been restored yet.
                restore.noteUnfinished();
            }
            settings[i] = image == null
                    ? null
                    : Image.isKept(image) && i < existing.size()
                            ? existing.get(i)
                            : restore.read(image, image instanceof String[] ? type.argument(0) : Declared.ANY);
        }
        Object filled = kind.fill == null
                ? null
                : restore.remember(node, target != null ? target : kind.create.apply(settings, new Object[0]));
        @Nullable Object[] contents = Arrays.copyOfRange(node, 1 + stored.settingCount, node.length);
        int arity = Math.max(1, kind.type.getTypeParameters().length);
        restore.complete(filled, () -> {
            for (int i = 0; i < contents.length; i++) {
                contents[i] = Image.isKept(contents[i]) && settings.length + i < existing.size()
                        ? existing.get(settings.length + i)
                        : restore.value(
                                contents[i], kind.viewed != null ? kind.viewed.apply(type) : type.argument(i % arity));
            }
        });
        if (filled == null) {
            boolean isReused = target != null
                    && !kind.isUnordered
                    && Restore.areSame(existing.subList(settings.length, existing.size()), contents);
            return restore.remember(node, target != null && isReused ? target : build(kind, settings, contents));
        }
        try {
            if (target != null && isSameKind) {
                kind.adjust.accept(target, settings);
            }
            if (!kind.isSubclass()) {
                requireNonNull(kind.fill).accept(filled, contents);
            }
        } catch (RuntimeException e) {
            if (!restore.sawUnfinished()) {
                throw rejected(kind, e);
            }
        }
        fillings.add(new Filling(kind, filled, contents, place));
        return filled;
    }

    /** Builds a value such as an {@code Instant}, whose parts are their own images. */
    static Object value(Container kind, Object[] node) {
        return build(kind, new Object[0], Arrays.copyOfRange(node, 1, node.length));
    }

    private static Object build(Container kind, @Nullable Object[] settings, @Nullable Object[] contents) {
        Object built;
        try {
            built = kind.create.apply(settings, contents);
        } catch (RuntimeException e) {
            throw rejected(kind, e);
        }
        if (!kind.isValue && kind.contents.apply(built).length != contents.length) {
            throw merged(kind);
        }
        return built;
    }

    /** Fills again what may have hashed or compared an unfinished object, and fills subclasses, whose code may read any field. */
    void finish() {
        for (Filling filling : fillings) {
            Container kind = filling.kind;
            int size = filling.contents.length;
            try {
                if (restore.sawUnfinished() || kind.isSubclass()) {
                    requireNonNull(kind.fill).accept(filling.target, filling.contents);
                }
            } catch (RuntimeException e) {
                throw new StateException(filling.place + " " + rejected(kind, e).getMessage(), e);
            }
            boolean evicts = kind.isSubclass() && filling.target instanceof LinkedHashMap;
            if (!evicts && kind.contents.apply(filling.target).length != size) {
                throw new StateException(filling.place + " " + merged(kind).getMessage(), null);
            }
        }
    }

    private static Mismatch rejected(Container kind, RuntimeException cause) {
        return new Mismatch(
                "holds elements that a " + kind.type.getSimpleName() + " now rejects with "
                        + cause.getClass().getName() + ". Put back their equals, hashCode or order",
                cause);
    }

    private static Mismatch merged(Container kind) {
        return new Mismatch(
                "holds elements of a " + kind.type.getSimpleName()
                        + " that now count as equal. Put back their equals or order",
                null);
    }
}
