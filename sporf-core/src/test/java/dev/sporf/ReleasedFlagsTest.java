package dev.sporf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.ReleasedNames;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReleasedFlagsTest {
    @Test
    void theDaemonHasEveryFlagOfTheRelease() throws IOException {
        assertThat(DaemonOptions.usage().split("[\\s=]+")).containsAll(ReleasedNames.in("flags.txt"));
    }
}
