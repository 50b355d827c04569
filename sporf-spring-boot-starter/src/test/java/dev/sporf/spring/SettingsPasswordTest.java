package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.machine.measurement.ExposedPasswordException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class SettingsPasswordTest {
    @Test
    void aPasswordOnTheClassPathIsExplainedAndNotPrinted(@TempDir Path directory, CapturedOutput output)
            throws IOException {
        Path classes = Files.createDirectory(directory.resolve("classes"));
        Path settings = Files.writeString(classes.resolve("application-prod.properties"), "db.password=hunter2");
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, usual)) {
            thread.setContextClassLoader(loader);
            assertThatThrownBy(() -> RunningApp.start(directory).close())
                    .hasRootCauseInstanceOf(ExposedPasswordException.class);
        } finally {
            thread.setContextClassLoader(usual);
        }

        assertThat(output)
                .contains("APPLICATION FAILED TO START", settings.toString(), "db.password", "environment variable")
                .doesNotContain("hunter2", "\tat ");
    }
}
