package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
    @ParameterizedTest
    @ValueSource(strings = {"enroll", "policy", "fetch", "download", "follow", "verify", "quote", "log"})
    void eachCommandHasHelpAndNeedsItsArguments(String command) {
        assertThat(Run.of("--help").exits(0).out()).contains("  " + command + " ");
        assertThat(Run.of(command, "--help").exits(0).out()).contains("Usage: sporf-verifier " + command, "Exit codes");
        assertThat(Run.of(command).exits(2).err()).startsWith("error: Missing required");
    }

    @Test
    void noCommandIsWrongUsage() {
        assertThat(Run.of().exits(2).err()).contains("Commands:");
    }

    @Test
    void aMisspeltCommandGetsASuggestion() {
        assertThat(Run.of("enrol").exits(2).err()).containsPattern("Did you mean.*enroll");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8080, http://localhost:8080",
        "ftp://localhost/, http or https",
        "http://localhost/a b, percent-encode",
        "http://me:secret@localhost/, Authorization"
    })
    void aUrlThatCannotBeSentIsWrongUsage(String url, String advice) {
        assertThat(Run.of("enroll", url, "--policy", "unused").exits(2).err())
                .contains(advice)
                .doesNotContain("secret");
    }

    @Test
    void anArgumentThatTheLocaleGarbledIsRefused() {
        assertThat(Run.of("log", "caf\uFFFD").exits(2).err()).contains("LC_ALL");
    }
}
