package dev.sporf.verifier.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** One run of the command line, in this process. */
record Run(int exit, String out, String err) {
    /** Keeps what a command remembers out of the user's home. */
    static final Map<String, String> ENVIRONMENT = Map.of(
            "XDG_STATE_HOME",
            TestData.root()
                    .resolve("sporf-verifier/target/state-" + UUID.randomUUID())
                    .toAbsolutePath()
                    .toString());

    static Run of(Object... args) {
        return withInput("", args);
    }

    static Run withInput(String input, Object... args) {
        return in(ENVIRONMENT, input, args);
    }

    static Run in(Map<String, String> environment, String input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                false,
                environment);
        int exit = Main.run(console, words(args).toArray(String[]::new));
        return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Spreads arrays, so that a test can add options to a command. */
    static Stream<String> words(Object... args) {
        return Arrays.stream(args)
                .flatMap(arg -> arg instanceof Object[] more ? words(more) : Stream.of(arg.toString()));
    }

    Run exits(int expected) {
        assertThat(exit).as("the exit code of %s", this).isEqualTo(expected);
        assertThat(err).doesNotContain("Exception", "\tat ");
        return this;
    }

    JsonValue json() {
        assertThat(out).hasLineCount(1);
        return Json.parse(out);
    }
}
