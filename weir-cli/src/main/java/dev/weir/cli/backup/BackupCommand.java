package dev.weir.cli.backup;

import dev.weir.cli.agent.Json;
import dev.weir.cli.agent.Report;
import dev.weir.cli.agent.TargetOptions;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Rest;
import dev.weir.store.Backup;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Saves all that a running server has stored, as of one moment, in a new file.",
        sortOptions = false)
public final class BackupCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description =
                    "The file, which only its owner may read: it holds all agents' data. Restoring it takes the store key too.")
    private Path file = Path.of("");

    @Mixin
    private final Report report = new Report();

    @Mixin
    private final TargetOptions targetOptions = new TargetOptions();

    @Override
    public Integer call() throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (Files.exists(file) || folder == null || !Files.isDirectory(folder)) {
            throw new IOException(
                    Files.exists(file)
                            ? file + " exists, and is left as it is. Name a new file."
                            : "There is no folder " + folder + ". Make it first.");
        }
        Endpoint server = targetOptions.find(null, null).endpoint();
        // The file gets its name only once it is whole, checked and on the disk.
        Path partial = Files.createTempFile(folder, file.getFileName() + ".", ".partial");
        partial.toFile().deleteOnExit();
        try (InputStream in = Rest.download(server, "/v1/backup");
                FileOutputStream out = new FileOutputStream(partial.toFile())) {
            copy(in, out);
        }
        long records = Backup.verify(partial);
        Files.move(partial, file);
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
        long bytes = Files.size(file);
        report.print(
                Json.object("file", file, "records", records, "bytes", bytes),
                () -> "Saved " + records + " records (" + bytes + " bytes) in " + file + ".\n");
        return ExitCode.OK;
    }

    private static void copy(InputStream in, FileOutputStream out) throws IOException {
        try {
            in.transferTo(out);
            out.getFD().sync();
        } catch (IOException e) {
            throw new IOException(
                    "The backup was broken off (" + e.getMessage()
                            + "), and no file was left. See the server's log and the room on this disk.",
                    e);
        }
    }
}
