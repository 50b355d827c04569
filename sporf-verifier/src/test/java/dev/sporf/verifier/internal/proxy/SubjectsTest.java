package dev.sporf.verifier.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Who may answer to which credentials. The extension's test takes the same steps. */
class SubjectsTest {
    private static final String STORIES = "sporf-verifier/src/test/js/extension/subjects.json";

    private final Subjects subjects = new Subjects(Optional.empty(), note -> {});

    static Stream<Named<List<JsonValue>>> stories() throws IOException {
        return Json.parse(Files.readString(TestData.root().resolve(STORIES))).fields().entrySet().stream()
                .map(story -> Named.of(story.getKey(), story.getValue().items()));
    }

    @ParameterizedTest
    @MethodSource("stories")
    void blocksOnlyAUserWhomTheClientDidNotAskToBe(List<JsonValue> steps) {
        assertThat(steps.stream().map(this::isBlocked).toList())
                .isEqualTo(steps.stream()
                        .map(step -> step.find("blocked").isPresent())
                        .toList());
    }

    @Test
    void anAnswerThatASignInHasOvertakenSaysNothingOfLaterOnes() throws BlockedException {
        SentCredentials session = SentCredentials.of(Map.of("Cookie", List.of("id=1")));
        Subjects.Asked slow = subjects.ask("/me", false, session);
        subjects.check(subjects.ask("/login", true, session), 200, List.of(), Optional.empty());
        subjects.check(slow, 200, List.of(), Optional.empty());

        subjects.check(subjects.ask("/me", false, session), 200, List.of(), Optional.of("ada"));

        assertThat(subjects.newest()).hasValue("ada");
    }

    private boolean isBlocked(JsonValue step) {
        String[] request = step.get("request").text().split(" ", 2);
        Map<String, List<String>> fields = new HashMap<>();
        step.find("fields")
                .ifPresent(sent -> sent.fields().forEach((name, value) -> fields.put(name, List.of(value.text()))));
        try {
            subjects.check(
                    subjects.ask(request[1], !request[0].equals("GET"), SentCredentials.of(fields)),
                    step.find("status").map(status -> (int) status.number()).orElse(200),
                    step.find("sets").map(lines -> lines.list(JsonValue::text)).orElse(List.of()),
                    step.find("for").map(JsonValue::text));
            return false;
        } catch (BlockedException refusal) {
            assertThat(refusal.reason()).hasValue(Reason.WRONG_SUBJECT);
            return true;
        }
    }
}
