package dev.sporf.timeserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.machine.time.TimeClient;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeServerJarIT {
    private static final Path JAR = TestData.root().resolve("sporf-timeserver/target/sporf-timeserver.jar");
    private static final Pattern URL = Pattern.compile("http://\\S+");

    @TempDir
    Path directory;

    @Test
    void servesTimeFromATpm() throws Exception {
        try (Swtpm swtpm = Swtpm.start(directory)) {
            assertThat(readFrom("--port 0 --tpm " + swtpm.device()).software()).isFalse();
            assertThat(directory.resolve(".sporf").toFile().list()).containsOnly("tpm-secret", "keys.lock");
        }
    }

    @Test
    void keepsItsSoftwareIdentityAndWarns() throws Exception {
        TimeReading first = readFrom("--port 0 --state-dir keys");

        assertThat(first.software()).isTrue();
        assertThat(readFrom("--port 0 --state-dir keys").attestationKey()).isEqualTo(first.attestationKey());
        assertThat(directory.resolve("err")).content().contains("software root");
    }

    @ParameterizedTest
    @CsvSource({
        "--port many, 2, --port",
        "--port 70000, 2, 65535",
        "--port 0 --tpm unix:missing.sock, 1, swtpm socket",
        "--port 0 --ima-log missing, 1, --ima-log=none",
        "--puzzle-max-bits 30, 2, from 0 to 24",
        "--port 0 --puzzles always --known-clients missing, 1, no such file",
        "--port TAKEN, 1, Cannot listen"
    })
    void failsToStartInOneLine(String arguments, int exit, String message) throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());

            Programs.Result result = Programs.run(directory, command(arguments.replace("TAKEN", port)));

            assertThat(result.err()).contains(message).hasLineCount(1);
            assertThat(result.exit()).isEqualTo(exit);
            assertThat(result.out()).isEmpty();
        }
    }

    private TimeReading readFrom(String arguments) throws Exception {
        Process process = new ProcessBuilder(command(arguments))
                .directory(directory.toFile())
                .redirectError(directory.resolve("err").toFile())
                .start();
        try {
            Matcher url = URL.matcher(String.valueOf(process.inputReader(UTF_8).readLine()));
            assertThat(url.find())
                    .as(Files.readString(directory.resolve("err")))
                    .isTrue();
            try (TimeClient client = TimeClient.connect(URI.create(url.group()), System::nanoTime)) {
                return client.read();
            }
        } finally {
            process.destroy();
            process.waitFor();
        }
    }

    private static List<String> command(String arguments) {
        List<String> command =
                new ArrayList<>(List.of(Programs.java(), "-XX:TieredStopAtLevel=1", "-jar", JAR.toString()));
        command.addAll(List.of(("--host 127.0.0.1 " + arguments).split(" ", -1)));
        return command;
    }
}
