package dev.sporf.verifier.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.Swtpm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What tpm2-tools sees in a TPM. */
final class TpmTools {
    private TpmTools() {}

    static List<String> loadedHandles(Swtpm tpm) throws IOException, InterruptedException {
        return capability(tpm, "handles-transient").lines().toList();
    }

    static String capability(Swtpm tpm, String name) throws IOException, InterruptedException {
        String getcap = Programs.require("tpm2_getcap", "tpm2-tools").toString();
        Programs.Result result = Programs.run(Path.of("."), List.of(getcap, "--tcti", tpm.tcti(), name));
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out();
    }
}
