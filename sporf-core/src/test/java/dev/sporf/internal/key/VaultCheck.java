package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The program of {@code src/test/c/vault_check.c}. */
final class VaultCheck {
    private static final Pattern SAFEGUARDS = Pattern.compile("safeguards: (\\d+)");

    private VaultCheck() {}

    static Path build(Path directory) throws Exception {
        Engines.requireNative();
        Path sources = TestData.root().resolve("sporf-core/src");
        List<String> command =
                new ArrayList<>(List.of(Programs.require("cc", "gcc").toString(), "-o", "vault_check"));
        command.addAll(List.of("-std=c11", "-O2", "-fPIC", "-fstack-protector-strong", "-Wall", "-Wextra", "-Werror"));
        command.addAll(List.of("-pthread", "-I" + sources.resolve("main/c")));
        for (String file :
                List.of("main/c/cpu", "main/c/pkey", "main/c/secret", "main/c/vault", "test/c/vault_check")) {
            command.add(sources.resolve(file + ".c").toString());
        }
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.err()).isZero();
        return directory.resolve("vault_check");
    }

    /** What the vault said of itself, in the lines of one run. */
    static Protection protectionIn(List<String> lines) {
        MatchResult found = SAFEGUARDS
                .matcher(String.join("\n", lines))
                .results()
                .findFirst()
                .orElseThrow();
        return new Protection(Integer.parseInt(found.group(1)));
    }
}
