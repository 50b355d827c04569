package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {
    private final Path vectors = TestData.root().resolve("sporf-verifier/src/test/vectors");
    private final Path policy = vectors.resolve("policy.json");

    @TempDir
    Path directory;

    @Test
    void everyReceiptGetsItsVerdictAndExitCode() {
        Map<String, JsonValue> expected =
                TestData.json(vectors.resolve("expected.json")).fields();
        assertThat(expected).isNotEmpty().allSatisfy((name, answer) -> {
            int exit = Map.of("sealed", 0, "provisional", 3).getOrDefault(answer.text(), 1);
            JsonValue line = verify(receipt(name), "--json").exits(exit).json();
            assertThat(line.get(exit == 1 ? "reason" : "verdict").text())
                    .as(name)
                    .isEqualTo(answer.text());
        });
    }

    @Test
    void aReceiptWithoutASealPassesOnlyWhenAskedTo() {
        assertThat(verify(receipt("no-seal-yet")).exits(3).err()).contains("--until provisional");
        assertThat(verify(receipt("no-seal-yet"), "--until", "provisional")
                        .exits(0)
                        .out())
                .startsWith("provisional");
        verify(receipt("seal-time-changed"), "--until", "provisional").exits(1);
    }

    @Test
    void theWorstOfSeveralDecides() {
        Run run = verify(receipt("body-changed"), receipt("no-seal-yet"), receipt("get"))
                .exits(1);
        assertThat(run.out()).hasLineCount(3).contains("body-changed.json: rejected", "get.json: sealed");
        verify(receipt("no-seal-yet"), receipt("get")).exits(3);
    }

    @Test
    void aMissingReceiptKeepsTheLinesInStep() {
        Run run = verify(directory.resolve("absent"), receipt("get"), "--json").exits(2);
        assertThat(run.out().lines().map(line -> Json.parse(line).get("verdict").text()))
                .containsExactly("unavailable", "sealed");
        assertThat(run.err()).contains("absent: no such file");
    }

    @Test
    void whatIsNotAReceiptIsMalformed() throws IOException {
        Path nested = Files.writeString(directory.resolve("nested"), "[".repeat(100_000));
        assertThat(verify(nested).exits(1).out()).startsWith("rejected (malformed)");
    }

    @Test
    void anUnreadablePolicyGivesNoVerdict() throws IOException {
        Path misspelt = directory.resolve("policy.json");
        Files.writeString(misspelt, Files.readString(policy).replace("maxAgeSeconds", "maxAgeSecs"));
        Run run =
                Run.of("verify", receipt("get"), "--policy", misspelt, "--json").exits(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).containsOnlyOnce(misspelt.toString()).contains("line 3", "maxAgeSecs");
    }

    private Path receipt(String name) {
        return vectors.resolve("receipts/" + name + ".json");
    }

    private Run verify(Object... args) {
        return Run.of("verify", "--policy", policy, args);
    }
}
