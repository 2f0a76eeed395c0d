package dev.weir.server.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.node.EarlierNames;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.server.Application;
import dev.weir.store.Store;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Loads revisions, and lets go of those that nothing has asked for in a while. Thread-safe. */
final class Revisions {

    private final Store store;
    private final Parts parts;
    private final CodeLoader loader;
    private final Function<String, Map<String, String>> latestSecrets;
    private final Map<String, Slot> slots = new ConcurrentHashMap<>();

    /** One revision. Its lock is held while it loads. */
    private static final class Slot {
        volatile WeakReference<@Nullable Revision> loaded = new WeakReference<>(null);

        /** Keeps it loaded between the uses of a session that has no agent in memory. */
        @SuppressWarnings("UnusedVariable")
        volatile @Nullable Revision held;

        volatile boolean used;

        @Nullable
        Revision use() {
            Revision revision = loaded.get();
            held = revision;
            used = true;
            return revision;
        }
    }

    /** A revision was given secrets that the vault lacks. An optional one must not pass for one that was left out. */
    static final class SecretsLost extends IllegalArgumentException {
        SecretsLost(long revision, Set<String> names) {
            super("The secrets " + names + " of revision " + revision
                    + " went with a lost store key. Deploy them again.");
        }
    }

    /** @param latestSecrets gives those of an application and environment, and never blocks */
    Revisions(Store store, Parts parts, CodeLoader loader, Function<String, Map<String, String>> latestSecrets) {
        this.store = store;
        this.parts = parts;
        this.loader = loader;
        this.latestSecrets = latestSecrets;
    }

    private Slot slotOf(RevisionRecord record) {
        return slots.computeIfAbsent(record.bundle().place() + "/" + record.number(), _ -> new Slot());
    }

    boolean isLoaded(RevisionRecord record) {
        return slotOf(record).loaded.get() != null;
    }

    /** Never blocks. */
    @Nullable
    Revision ifLoaded(RevisionRecord record) {
        return slotOf(record).use();
    }

    /** Blocks while it loads. */
    Revision get(RevisionRecord record, Map<String, String> secrets) {
        Slot slot = slotOf(record);
        synchronized (slot) {
            Revision revision = slot.use();
            if (revision == null) {
                // It passed the replay check when it was deployed, and a stricter check must not strand its agents.
                revision = load(record.number(), record.bundle(), secrets, false);
                remember(record, revision);
            }
            return revision;
        }
    }

    void remember(RevisionRecord record, Revision revision) {
        Slot slot = slotOf(record);
        slot.loaded = new WeakReference<>(revision);
        slot.use();
    }

    /** Leaves those to the garbage collector that were not asked for since the last call. */
    void release() {
        for (Slot slot : slots.values()) {
            if (!slot.used) {
                slot.held = null;
            }
            slot.used = false;
        }
    }

    /** Loads a bundle without remembering it. Blocks. */
    Revision load(long number, Bundle bundle, Map<String, String> secrets, boolean checked) {
        Set<String> lost = new TreeSet<>(bundle.secretNames());
        lost.removeAll(secrets.keySet());
        if (!lost.isEmpty()) {
            throw new SecretsLost(number, lost);
        }
        try {
            List<Path> classPath = new ArrayList<>();
            for (Bundle.Archive archive : bundle.classPath()) {
                classPath.add(parts.fileOf(archive));
            }
            Application application = Application.load(
                    bundle.application(),
                    bundle.environment(),
                    loader.load(classFiles(bundle), classPath),
                    bundle.domains().keySet(),
                    types -> configure(types, bundle, secrets),
                    checked);
            EarlierNames.apply(store, application.types());
            return new Revision(number, bundle, application);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, byte[]> classFiles(Bundle bundle) throws IOException {
        Map<String, byte[]> classFiles = new TreeMap<>();
        try (ZipInputStream zip =
                new ZipInputStream(new BufferedInputStream(Files.newInputStream(parts.fileOf(bundle.classes()))))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                classFiles.put(entry.getName(), zip.readAllBytes());
            }
        }
        return classFiles;
    }

    private Map<String, AgentConfig> configure(List<AgentSchema> types, Bundle bundle, Map<String, String> secrets) {
        Map<String, String> given = new HashMap<>(secrets);
        given.keySet().retainAll(bundle.secretNames());
        String place = bundle.place();
        UnaryOperator<String> latest =
                name -> latestSecrets.apply(place).getOrDefault(name, requireNonNull(given.get(name)));
        Map<String, AgentConfig> configs = new HashMap<>();
        for (AgentSchema type : types) {
            String recorded = bundle.config().get(type.name());
            type.config()
                    .filter(_ -> recorded != null)
                    .ifPresent(schema -> configs.put(
                            type.name(),
                            schema.ofRecorded(requireNonNull(recorded).getBytes(UTF_8), given, latest)));
        }
        return configs;
    }
}
