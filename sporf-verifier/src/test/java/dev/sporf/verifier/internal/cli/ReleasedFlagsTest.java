package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.ReleasedNames;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReleasedFlagsTest {
    /** The start of a line of help that defines a flag. A description that mentions one is indented further. */
    private static final Pattern DEFINITION = Pattern.compile("(?m)^ {2,6}(-[\\w\\[\\]-]+(?:, -[\\w-]+)*)");

    static List<String> commands() throws IOException {
        return ReleasedNames.in("flags.txt");
    }

    @ParameterizedTest
    @MethodSource("commands")
    void aCommandHasEveryFlagOfTheRelease(String line) {
        String[] commandAndFlags = line.split(": ", -1);
        String help = Run.of(commandAndFlags[0].split(" "), "--help").out();

        assertThat(help).startsWith("Usage: sporf-verifier " + commandAndFlags[0]);
        assertThat(DEFINITION
                        .matcher(help)
                        .results()
                        .flatMap(names -> Stream.of(names.group(1).split(", "))))
                .contains(commandAndFlags[1].split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-h", "--help", "-V", "--version"})
    void theJarHasItsOwnFlags(String flag) {
        assertThat(Run.of(flag).exits(0).out()).contains("sporf-verifier");
    }
}
