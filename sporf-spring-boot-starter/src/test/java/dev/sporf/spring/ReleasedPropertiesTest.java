package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.ReleasedNames;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReleasedPropertiesTest {
    @Test
    void theStarterHasEveryPropertyOfTheRelease() throws IOException {
        Path metadata = Path.of("target/classes/META-INF/spring-configuration-metadata.json");

        assertThat(TestData.json(metadata).get("properties").items())
                .extracting(property -> property.get("name").text())
                .containsAll(ReleasedNames.in("properties.txt"));
    }
}
