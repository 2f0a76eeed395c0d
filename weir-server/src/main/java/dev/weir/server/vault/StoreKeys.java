package dev.weir.server.vault;

import dev.weir.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a server gets the keys that open its store's secrets. Immutable. What is wrong with them is a {@link StoreException}. */
public final class StoreKeys {
    public static final String VARIABLE = "WEIR_STORE_KEY";
    public static final String FILE_VARIABLE = "WEIR_STORE_KEY_FILE";

    /** The ways to give a key, for messages. */
    static final String WAYS = VARIABLE + " or --store-key-file (embedded: storeKey or storeKeyFile)";

    private static final String MAKE_ONE = "'openssl rand -hex 32' makes a new one.";
    private static final int FILE_BYTES_MAX = 64 * 1024;

    private final Source source;
    private final @Nullable Path dataFolder;
    private final @Nullable String lostId;

    private sealed interface Source {}

    private record Text(String place, String text) implements Source {
        @Override
        public String toString() {
            return place;
        }
    }

    /** @param chosen false for the user's own file, which is made on first use and serves all of that user's stores */
    private record InFile(Path file, boolean chosen) implements Source {
        @Override
        public String toString() {
            return file.toString();
        }
    }

    private StoreKeys(Source source, @Nullable Path dataFolder, @Nullable String lostId) {
        this.source = source;
        this.dataFolder = dataFolder;
        this.lostId = lostId;
    }

    /** @param place names the text in messages */
    public static StoreKeys of(String place, String text) {
        return new StoreKeys(new Text(place, text), null, null);
    }

    public static StoreKeys in(Path file) {
        return new StoreKeys(new InFile(file, true), null, null);
    }

    /** Takes those that the variables give, or else the user's own. An empty variable is a key that failed to arrive. */
    public static StoreKeys from(Map<String, String> variables) {
        String text = variables.get(VARIABLE);
        String file = variables.get(FILE_VARIABLE);
        if (text != null) {
            return of(VARIABLE, text);
        }
        if (file != null) {
            return file.isEmpty() ? of(FILE_VARIABLE, file) : in(Path.of(file));
        }
        return new StoreKeys(new InFile(KeyFile.ofUser(variables), false), null, null);
    }

    /** For a store that ends with the program. */
    public static StoreKeys random() {
        return of("memory", HexFormat.of().formatHex(StoreKey.randomBytes()));
    }

    /** Says where the data is, unless it is in a database. */
    public StoreKeys forFolder(@Nullable Path folder) {
        return new StoreKeys(source, folder, lostId);
    }

    /** Lets a store that was sealed with the key of this id go on without what that key sealed. */
    public StoreKeys withLost(@Nullable String id) {
        return new StoreKeys(source, dataFolder, id);
    }

    boolean isLost(String id) {
        return id.equals(lostId);
    }

    /** Whether they were given for this very store, so that the first is the one that it should be sealed with. */
    boolean areChosen() {
        return !(source instanceof InFile own) || own.chosen;
    }

    /** Reads them afresh. There are none only if the user's own file has not been made. */
    List<StoreKey> read() {
        return switch (source) {
            case Text given -> keysOf(KeyText.parse(given.text));
            case InFile(Path file, boolean chosen) -> chosen || Files.exists(file) ? read(file) : List.of();
        };
    }

    private List<StoreKey> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            if (dataFolder != null
                    && Files.isRegularFile(file)
                    && file.toRealPath().startsWith(dataFolder.toRealPath())) {
                throw new StoreException("The store key " + file + " is inside the data folder, so every copy of the"
                        + " folder would have it. Move it elsewhere, and name it with " + WAYS + ".");
            }
            return keysOf(KeyText.parse(in.readNBytes(FILE_BYTES_MAX)));
        } catch (NoSuchFileException e) {
            throw new StoreException(
                    "The store key's file " + file + " does not exist. Put the key there, or in " + VARIABLE + ". "
                            + MAKE_ONE,
                    e);
        } catch (IOException e) {
            throw new StoreException(
                    "The store key's file " + file + " cannot be read ("
                            + e.getClass().getSimpleName() + "). Check its path and permissions.",
                    e);
        }
    }

    private List<StoreKey> keysOf(List<byte[]> parsed) {
        if (parsed.isEmpty()) {
            throw new StoreException("What " + source + " holds is not a store key, which is 64 hex digits or 32 bytes"
                    + " in base64. Check that it was copied whole. " + MAKE_ONE);
        }
        return parsed.stream().map(StoreKey::new).toList();
    }

    /** Makes the user's own file, unless another process just has, and returns its keys. */
    List<StoreKey> create() {
        Path file = ((InFile) source).file;
        try {
            KeyFile.create(file);
        } catch (IOException e) {
            throw new StoreException(
                    "Secrets and signing keys are sealed with a store key, and its file " + file + " cannot be made ("
                            + e + "). Give a key with " + WAYS + ". " + MAKE_ONE,
                    e);
        }
        return read(file);
    }

    /** Says so if the key is likely to be gone before the data is. */
    Optional<String> warning() {
        return source instanceof InFile(Path file, boolean chosen) && !chosen && KeyFile.isOutlastedBy(file, dataFolder)
                ? Optional.of("The store key " + file
                        + " will be lost with this container or at a reboot, while the data"
                        + " stays. Without it the next start is refused. Save it now, and give it with " + WAYS + ".")
                : Optional.empty();
    }

    /** Returns where they are. */
    @Override
    public String toString() {
        return source.toString();
    }
}
