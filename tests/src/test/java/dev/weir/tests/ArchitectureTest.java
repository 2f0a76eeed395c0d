package dev.weir.tests;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "api",
            "schema",
            "state",
            "protocol",
            "store",
            "engine",
            "external",
            "checker",
            "testkit",
            "scaladsl",
            "client",
            "server",
            "cluster",
            "bridge",
            "cli");

    /** These come last. They are not on this class path, which is also that of the servers under test. */
    private static final List<String> EMBEDDING = List.of("embed", "spring");

    private static final JavaClasses WEIR = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.weir");

    @Test
    void aModuleDependsOnlyOnThoseBeforeIt() {
        for (int i = 0; i < MODULES.size(); i++) {
            String[] later = Stream.concat(MODULES.stream().skip(i + 1L), EMBEDDING.stream())
                    .map(module -> "dev.weir." + module + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.weir." + MODULES.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(WEIR);
        }
    }

    @Test
    void theEnginesAndTheServersPackagesHaveNoCycles() {
        slices().matching("dev.weir.engine.(*)..").should().beFreeOfCycles().check(WEIR);
        slices().matching("dev.weir.server.(*)..").should().beFreeOfCycles().check(WEIR);
        slices().matching("dev.weir.cluster.(*)..").should().beFreeOfCycles().check(WEIR);
    }

    @Test
    void theProtocolAndTheEngineDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.protocol..", "dev.weir.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.net..",
                        "java.nio.file..",
                        "java.nio.channels..",
                        "io.vertx..",
                        "io.netty..",
                        "org.rocksdb..")
                .check(WEIR);
    }

    @Test
    void theEngineHasTimeChanceAndThreadsFromItsPlatformAlone() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.weir.protocol..", "dev.weir.engine..")
                .and()
                .doNotHaveSimpleName("SystemPlatform")
                .and()
                .doNotHaveSimpleName("SystemThreads")
                .should()
                .callCodeUnitWhere(
                        target(
                                nameMatching(
                                        "currentTimeMillis|nanoTime|now|random|randomUUID|sleep|ofVirtual|ofPlatform|startVirtualThread|supplyAsync|runAsync")))
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Random|SecureRandom|ThreadLocalRandom|Executors|ForkJoinPool|Timer|Semaphore)")
                .check(WEIR);
    }
}
