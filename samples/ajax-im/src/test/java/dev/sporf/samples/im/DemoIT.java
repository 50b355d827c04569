package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import dev.sporf.testing.Swtpm;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's commands, with the built jars. */
class DemoIT {
    private static final String SAMPLE = "samples/ajax-im/target/ajax-im.jar";

    @TempDir
    Path directory;

    @Test
    void sealsUnderTheSoftwareRoot() throws Exception {
        try (Service sample = startSample()) {
            String url = sample.awaitOutput("enroll (\\S+) --policy policy.json --allow-software");

            assertSealed(url, "--allow-software", "software");
            Programs.assume(sample.output().contains("one-time keys: native"), "The native path needs gcc");
        }
    }

    @Test
    void sealsUnderOneSwtpmWithTheTimeServerOnAnother() throws Exception {
        try (Swtpm webTpm = Swtpm.start(directory.resolve("web"));
                Swtpm timeTpm = Swtpm.start(directory.resolve("time"));
                Service time = Service.startJar(
                        directory,
                        "sporf-timeserver/target/sporf-timeserver.jar",
                        "--host",
                        "127.0.0.1",
                        "--port",
                        "0",
                        "--tpm",
                        timeTpm.device());
                Service sample = startSample(
                        "--sporf.tpm.device=" + webTpm.device(),
                        "--sporf.time.url=" + time.awaitOutput("(http://[\\w.]+:\\d+)"))) {
            String url = sample.awaitOutput("enroll (\\S+) --policy policy.json --first-use");
            assertSealed(url, "--first-use", "first-use");

            webTpm.extend(4, Sha256.of());
            Programs.Result changed = verifier("fetch", url + "/api/status", "--policy", "policy.json");
            assertThat(changed.exit()).isEqualTo(1);
            assertThat(changed.out()).isEmpty();
            assertThat(changed.err()).contains("pcr-not-allowed");
        }
    }

    private void assertSealed(String url, String flag, String root) throws Exception {
        Programs.Result enrolled = verifier("enroll", url, "--policy", "policy.json", flag, "--release", "1.0");
        assertThat(enrolled.exit()).as(enrolled.err()).isZero();
        String jar = TestData.root().resolve(SAMPLE).toAbsolutePath().toString();
        Programs.Result added = verifier("policy", "add", jar, "--policy", "policy.json", "--release", "1.0");
        assertThat(added.exit())
                .as("the jar is the build that runs: %s", added.err())
                .isZero();

        Programs.Result fetched =
                verifier("fetch", url + "/api/status", "--policy", "policy.json", "--receipt", "receipt.json");
        assertThat(fetched.exit()).as(fetched.err()).isZero();
        assertThat(fetched.out()).contains("\"service\":\"ajax-im\"");
        assertThat(fetched.err()).contains("sealed");

        JsonValue verdict = Json.parse(verifier("verify", "receipt.json", "--policy", "policy.json", "--json")
                .out());
        assertThat(verdict.get("verdict").text()).isEqualTo("sealed");
        assertThat(verdict.get("root").text()).isEqualTo(root);
        assertThat(verdict.get("measured").text()).isEqualTo("self");
    }

    private Service startSample(String... properties) throws IOException {
        Stream<String> local = Stream.of("--server.port=0", "--sporf.proofs.linger=0");
        return Service.startJar(
                directory,
                SAMPLE,
                Stream.concat(local, Arrays.stream(properties)).toArray(String[]::new));
    }

    private Programs.Result verifier(String... arguments) throws Exception {
        return Programs.run(directory, Service.jarCommand("sporf-verifier/target/sporf-verifier.jar", arguments));
    }
}
