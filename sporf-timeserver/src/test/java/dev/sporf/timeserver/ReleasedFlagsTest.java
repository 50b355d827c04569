package dev.sporf.timeserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.ReleasedNames;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ReleasedFlagsTest {
    @Test
    void theTimeServerHasEveryFlagOfTheRelease() throws IOException {
        assertThat(new CommandLine(new Main()).getCommandSpec().optionsMap().keySet())
                .containsAll(ReleasedNames.in("flags.txt"));
    }
}
