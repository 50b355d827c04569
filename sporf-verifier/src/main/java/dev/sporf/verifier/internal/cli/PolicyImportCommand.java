package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.listing.Importer;
import dev.sporf.verifier.internal.listing.Listing;
import dev.sporf.verifier.internal.policy.Baseline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Allow what an IMA list, sha256sum output or a Keylime policy lists.",
            "It goes into the ima log's baseline. What cannot be carried over is named in a warning."
        })
final class PolicyImportCommand implements Callable<Integer> {
    private static final int MAX_BYTES = Math.toIntExact(ServedLog.MAX_BYTES);

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "A list, or - for standard input.")
    List<Path> files = new ArrayList<>();

    @Mixin
    AdditionOptions target = new AdditionOptions();

    @Option(
            names = "--path",
            paramLabel = "DIRECTORY",
            description = "The directory on the host that relative names start from.")
    @Nullable
    String path;

    @Option(names = "--allow-sha1", description = "Carry SHA-1 digests over too.")
    boolean allowSha1;

    private final Console console;

    PolicyImportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Listing listing = new Listing();
        files.forEach(file -> read(file, listing));
        listing.warnings().forEach(console::warn);
        if (listing.digests().isEmpty() && listing.excludes().isEmpty()) {
            throw Failure.usage("nothing could be carried over, so the policy is as it was");
        }
        Baseline more = Baseline.EMPTY.with(LogName.IMA, target.draft(listing).build());
        return target.policy.update(console, (before, warnings) -> target.add(before, more, warnings));
    }

    private void read(Path file, Listing into) {
        try {
            byte[] saved = file.toString().equals("-")
                    ? UserFiles.read(console.in(), MAX_BYTES)
                    : UserFiles.read(file, MAX_BYTES);
            new Importer(Optional.ofNullable(path), allowSha1).read(saved, into);
        } catch (IOException | MalformedException e) {
            throw Failure.cannot("import", file, e);
        }
    }
}
