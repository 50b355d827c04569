package dev.sporf.samples.im;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.Programs;
import dev.sporf.testing.Service;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The files of docs/deploy on a real kernel, judged from outside by the verifier's jar. Run it with -Pqemu. */
@Tag("qemu")
class KernelIT {
    private static final String POLICY = "policy.json";
    private static final String JAR = "/opt/sporf/app.jar";
    private static final String DATABASE = "/var/lib/sporf/data/ajax-im.mv.db";
    private static final String ARGUMENT = "init_on_free=1";
    private static final String LIST = "/sys/kernel/security/ima/ascii_runtime_measurements";

    @TempDir
    Path directory;

    @Test
    @Timeout(value = 60, unit = MINUTES)
    void sealsOnlyWhileTheHostRunsWhatWasEnrolled() throws Exception {
        Path issuer = Guest.build(directory);

        try (Guest guest = Guest.boot(directory, "enrolled")) {
            String url = guest.awaitSample();
            assertDoctorIsContent(guest);
            enrol(url, guest.endorsementKey(), issuer);
            assertSealed(url);
            assertServesItsSignedPolicy(guest, url);
            assertListIsSmall(guest);

            // Among the data, where reading is not measured. Running is.
            asService(guest, "cp /bin/busybox /var/lib/sporf/busybox-unknown && /var/lib/sporf/busybox-unknown true");
            assertRejected(url, "measurement-not-allowed", "/var/lib/sporf/busybox-unknown");
        }

        // GRUB also reads another grubenv this time, and so runs other commands.
        Guest.growDisk(directory);
        try (Guest guest = Guest.boot(directory, "grown")) {
            assertSealed(guest.awaitSample());

            guest.run("sed -i 's/ quiet / quiet " + ARGUMENT + " /' /boot/grub/grub.cfg");
            // A copy takes the jar's place, with one byte of its first timestamp changed, so that it still runs.
            guest.run("cp -p " + JAR + " /new.jar && printf x | dd of=/new.jar bs=1 seek=10 conv=notrunc");
            guest.run("mv /new.jar " + JAR);
        }

        // One boot for both changes, since each takes minutes.
        try (Guest guest = Guest.boot(directory, "changed")) {
            String url = guest.awaitSample();
            assertRejected(url, "pcr-not-allowed", ARGUMENT);

            Programs.Result diff = verifier("policy", "diff", url, "--policy", POLICY);
            assertThat(diff.exit()).as(diff.err()).isOne();
            assertThat(diff.out()).contains(ARGUMENT, JAR);
        }
    }

    private static void assertDoctorIsContent(Guest guest) throws Exception {
        String doctor =
                "/usr/bin/java -XX:-UsePerfData -XX:TieredStopAtLevel=1 -jar /opt/sporf/sporf-daemon.jar doctor";
        assertThat(asService(guest, doctor))
                .contains("Checking Debian", "Secure Boot on", "This host is ready")
                .doesNotContain("not checked");
        assertThat(guest.run("su nobody -c '" + doctor + "'; [ $? = 1 ]"))
                .contains("apt-get install tpm-udev")
                .contains("chgrp sporf /sys/kernel/security/ima/", "chgrp sporf /sys/kernel/security/tpm0/");
    }

    /** Were the kernel to list the file, no policy could allow it. */
    private void assertServesItsSignedPolicy(Guest guest, String url) throws Exception {
        Files.writeString(directory.resolve("publisher.pem"), succeed("publisher-key", "publisher.key"));
        succeed(("policy sign --policy " + POLICY + " --key publisher.key --sequence 1 --expires 1d -o signed.json")
                .split(" "));
        guest.upload(directory.resolve("signed.json"), "/signed.json");
        guest.run("cd /etc/sporf/published && cp /signed.json next && mv next signed.json");

        HttpRequest request =
                HttpRequest.newBuilder(URI.create(url + "/sporf/v1/policy")).build();
        HttpClient client = HttpClient.newHttpClient();
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> client.send(request, BodyHandlers.discarding()).statusCode() == 200);
        assertSealed(url);
    }

    /** Has a response sealed first, so that the list holds all that serving one takes. */
    private void enrol(String url, String key, Path issuer) throws Exception {
        allowForEmulation();
        succeed("enroll", url, "--policy", POLICY, "--ek", key, "--ca", issuer.toString(), "--identity-only");
        succeed("fetch", url + "/api/status", "--policy", POLICY);
        // Each boot has another port.
        succeed("enroll", url, "--policy", POLICY, "--any-origin");
    }

    private void allowForEmulation() throws Exception {
        Files.writeString(directory.resolve(POLICY), """
                {"version": 1, "maxAgeSeconds": 120, "machines": [], "baselines": {}}
                """);
    }

    private static void assertListIsSmall(Guest guest) throws Exception {
        // The log and the database are open for writing, so measuring them would also be a violation.
        asService(guest, "cat /var/log/sporf/app.log " + DATABASE + " >/dev/null");

        assertThat(guest.run("ls /var/lib/sporf/.sporf")).contains("secret");

        String list = guest.run("cut -d' ' -f5 " + LIST);
        assertThat(list)
                .contains(JAR, "/opt/jdk/lib/modules", "/etc/sporf/application.properties")
                .contains("/tmp/sporf-native/libsporf.so")
                .doesNotContain("/etc/sporf/secrets", "/etc/sporf/published", "/var/log/", "/var/lib/", "hsperfdata");
        guest.run("grep -x 0 /sys/kernel/security/ima/violations");
    }

    private static String asService(Guest guest, String command) throws Exception {
        return guest.run("su sporf -c '" + command + "'");
    }

    private void assertSealed(String url) throws Exception {
        JsonValue verdict = fetch(url, 0);
        assertThat(verdict.get("verdict").text()).isEqualTo("sealed");
        assertThat(verdict.get("measured").text()).isEqualTo("kernel");
        assertThat(verdict.get("root").text()).isEqualTo("tpm");
    }

    private void assertRejected(String url, String reason, String name) throws Exception {
        JsonValue verdict = fetch(url, 1);
        assertThat(verdict.get("reason").text())
                .as(verdict.get("detail").text())
                .isEqualTo(reason);
        assertThat(verdict.get("detail").text()).contains(name);
    }

    private JsonValue fetch(String url, int exit) throws Exception {
        Programs.Result result = verifier("fetch", url + "/api/status", "--policy", POLICY, "--json");
        assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(exit);
        return Json.parse(result.out());
    }

    private String succeed(String... arguments) throws Exception {
        Programs.Result result = verifier(arguments);
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out();
    }

    private Programs.Result verifier(String... arguments) throws Exception {
        return Programs.run(directory, Service.jarCommand("sporf-verifier/target/sporf-verifier.jar", arguments));
    }
}
