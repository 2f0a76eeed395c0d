package dev.weir.server.vault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.SystemPlatform;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VaultTest {
    private static final String OLD = "01".repeat(32);
    private static final String NEW = "fb".repeat(32);

    private final Store store = new MemoryStore();

    @TempDir
    Path folder;

    private Vault open(String keys) {
        return Vault.open(store, StoreKeys.of("the test", keys));
    }

    private static String idOf(String key) {
        return new StoreKey(HexFormat.of().parseHex(key)).id();
    }

    private StoreKeys own() {
        return StoreKeys.from(Map.of("XDG_STATE_HOME", folder.toString()));
    }

    private List<String> stored() {
        return store.scan(new byte[0], new byte[] {-1, -1}, 1000, 1 << 20).stream()
                .map(entry -> new String(entry.value(), ISO_8859_1))
                .toList();
    }

    private void cleanUp(Vault vault) throws IOException {
        try (SystemPlatform platform = new SystemPlatform();
                Engine engine = Engine.start(store, platform, new Limits(), List.of())) {
            new Cleanup(vault, engine.metadata(), request -> request.get().join()).run(true);
        }
    }

    @Property(seed = "16", tries = 100)
    void whatIsSealedOpensWholeAndUnaltered(
            @ForAll @Size(max = 5) Map<String, String> secrets, @ForAll boolean leftovers, @ForAll int place) {
        StoreKey key = new StoreKey(HexFormat.of().parseHex(OLD));
        Contents contents =
                Contents.fresh().withSecrets("a/b", new TreeMap<>(secrets)).withLeftovers(leftovers);
        byte[] clear = Contents.CODEC.encode(contents);
        byte[] sealed = key.seal(clear);
        assertThat(Contents.CODEC.decode(key.open(sealed)))
                .usingRecursiveComparison()
                .isEqualTo(contents);
        sealed[sealed.length - 1 - Math.floorMod(place, clear.length)] ^= 1;
        assertThatThrownBy(() -> key.open(sealed)).isInstanceOf(StoreDamagedException.class);
    }

    @Property(seed = "17", tries = 100)
    void aKeyIsReadHoweverItWasSaved(@ForAll @Size(32) byte[] key) {
        String hex = HexFormat.of().formatHex(key);
        for (String text : List.of(
                hex,
                hex.toUpperCase(Locale.ROOT) + "\r\n",
                "\uFEFF# the shop's key\n\n  " + hex + "  \n",
                "export WEIR_STORE_KEY=\"" + hex + "\"\n",
                Base64.getEncoder().encodeToString(key) + "\n",
                Base64.getUrlEncoder().withoutPadding().encodeToString(key))) {
            assertThat(KeyText.parse(text.getBytes(UTF_8))).containsExactly(key);
        }
        assertThat(KeyText.parse(("\uFEFF" + hex + "\r\n").getBytes(UTF_16LE))).containsExactly(key);
        assertThat(KeyText.parse(hex + ", " + OLD)).hasSize(2).startsWith(key);
        assertThat(KeyText.parse(hex.substring(1))).isEmpty();
        assertThat(KeyText.parse(hex.substring(32).getBytes(UTF_8))).isEmpty();
    }

    @Test
    void aKeyThatCannotBeUsedIsNamedAndNeverQuoted() throws IOException {
        assertThatThrownBy(() -> open("correct horse battery staple"))
                .hasMessageContaining("not a store key")
                .hasMessageNotContaining("horse");
        assertThatThrownBy(() -> Vault.open(store, StoreKeys.from(Map.of("WEIR_STORE_KEY", ""))))
                .hasMessageContaining("What WEIR_STORE_KEY holds is not a store key");
        Path file = folder.resolve("key");
        assertThatThrownBy(() -> Vault.open(store, StoreKeys.in(file))).hasMessageContaining(file + " does not exist");
        Files.write(file, HexFormat.of().parseHex(NEW));
        assertThatThrownBy(() -> Vault.open(store, StoreKeys.in(file).forFolder(folder)))
                .hasMessageContaining("inside the data folder");
        assertThatThrownBy(() -> Vault.open(store, StoreKeys.from(Map.of("HOME", file.toString()))))
                .hasMessageContainingAll("cannot be made", "WEIR_STORE_KEY");
        assertThat(stored()).isEmpty();
        assertThat(Vault.open(store, StoreKeys.in(file)).describeKey()).startsWith(idOf(NEW));
    }

    @Test
    void serversThatStartTogetherMakeOnePrivateKey() throws IOException {
        List<CompletableFuture<String>> started = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> Vault.open(new MemoryStore(), own()).describeKey(), Thread.ofPlatform()::start))
                .limit(8)
                .toList();
        assertThat(started.stream().map(CompletableFuture::join).distinct()).hasSize(1);
        assertThat(folder.resolve("weir").toFile().list()).containsExactly("store-key");
        assertThat(Files.getPosixFilePermissions(folder.resolve("weir/store-key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aMissingKeyChangesNothingAndCanComeBackEvenOnceGivenUp() {
        String token = open(OLD).adminToken();
        List<String> before = stored();
        assertThatThrownBy(() -> Vault.open(store, own()))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("store-key does not exist", "--lost-store-key " + idOf(OLD));
        assertThatThrownBy(() -> Vault.open(store, StoreKeys.of("the test", NEW).withLost("00000000")))
                .hasMessageContaining("has only " + idOf(NEW));
        assertThat(folder).isEmptyDirectory();
        assertThat(Vault.open(store, StoreKeys.of("the test", OLD).withLost(idOf(OLD)))
                        .adminToken())
                .isEqualTo(token);
        assertThat(stored()).isEqualTo(before);

        StoreKeys without = StoreKeys.of("the test", NEW).withLost(idOf(OLD));
        String next = Vault.open(store, without).adminToken();
        assertThat(Vault.open(store, without).adminToken()).isEqualTo(next).isNotEqualTo(token);
        assertThat(Vault.open(store, StoreKeys.of("the test", OLD).withLost(idOf(NEW)))
                        .adminToken())
                .isEqualTo(token);
    }

    @Test
    void onlyAKeyThatWasGivenForTheStoreSealsItAnew() throws IOException {
        Path file = Files.writeString(folder.resolve("key"), OLD);
        Vault otherNode = Vault.open(store, StoreKeys.in(file));
        String token = otherNode.adminToken();
        Files.writeString(Files.createDirectory(folder.resolve("weir")).resolve("store-key"), NEW + "\n" + OLD);
        cleanUp(Vault.open(store, own()));
        assertThat(open(OLD).adminToken()).isEqualTo(token);

        Files.writeString(file, NEW + "\n" + OLD);
        cleanUp(Vault.open(store, StoreKeys.in(file)));
        assertThat(List.of(open(NEW).adminToken(), otherNode.adminToken())).containsOnly(token);
        assertThatThrownBy(() -> open(OLD)).hasMessageContaining("sealed with the store key " + idOf(NEW));
    }
}
