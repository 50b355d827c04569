package dev.sporf.spring;

import static dev.sporf.testing.TestKernel.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sporf.Sporf;
import dev.sporf.TestDaemon;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.NodeJs;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestKernel;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Reason;
import dev.sporf.verifier.Receipt;
import dev.sporf.verifier.RejectedException;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** A shop that asks its stock, which asks its depot, each with an swtpm and a list such as the kernel's. */
@Tag("slow")
@Timeout(480)
class SourceChainTest {
    private static final String BEHIND_A_DAEMON = "stock";
    private static final List<String> SEALED_CHAIN =
            List.of("sealed shop shop-3.0", "sealed stock stock-2.0", "sealed depot depot-1.0");

    private final List<AutoCloseable> running = new ArrayList<>();
    private final List<Map<String, Object>> machines = new ArrayList<>();
    private final Map<String, Object> baselines = new HashMap<>(Map.of("time", Map.of()));

    @TempDir
    Path directory;

    @RestController
    static class Depot {
        @SporfSigned
        @GetMapping("/count")
        String count() {
            return "7";
        }
    }

    @RestController
    record Caller(@Qualifier("next") RestClient.Builder next) {
        @SporfSigned
        @GetMapping("/count")
        String count() {
            return next.build().get().uri("/count").retrieve().body(String.class) + "!";
        }
    }

    private record Hop(TestKernel kernel, RunningApp app) {}

    @Test
    void oneReceiptNamesThreeReleasesAndUnknownCodeInTheFarthestIsNamed() throws Exception {
        Hop depot = start("depot", "1.0", Depot.class);
        Hop stock = start("stock", "2.0", Caller.class, calling(depot));
        Hop shop = start("shop", "3.0", Caller.class, calling(stock));
        Path policy = writePolicy();
        SporfClient client = SporfClient.of(Policy.read(policy));
        HttpRequest request = HttpRequest.newBuilder(shop.app().url("/count")).build();

        VerifiedResponse sealed = client.send(request).awaitSeal();
        Path receipt = directory.resolve("receipt.json");
        sealed.receipt().write(receipt);
        assertThat(sealed.body()).asString().isEqualTo("7!!");
        assertThat(chain(sealed.verdict().toJson())).isEqualTo(SEALED_CHAIN);
        assertThat(chain(fetchInJavaScript(policy, shop))).isEqualTo(SEALED_CHAIN);

        // First only the depot's next quote shows it, which the client alone sees. Then the stock refuses the depot.
        depot.kernel().measure(List.of(entry("/tmp/unknown")));
        assertNamesTheDepot(client, request);
        assertThat(fetchInJavaScript(policy, shop)).contains("measurement-not-allowed", "depot", "/tmp/unknown");
        restart(depot);
        assertThat(shop.app().get("/count").statusCode()).isEqualTo(500);
        assertNamesTheDepot(client, request);
        assertThat(fetchInJavaScript(policy, shop)).contains("measurement-not-allowed", "depot", "/tmp/unknown");

        stop();
        VerifiedResponse offLine = Verifier.of(Policy.read(policy)).verify(Receipt.read(receipt));
        assertThat(chain(offLine.verdict().toJson())).isEqualTo(SEALED_CHAIN);
        assertThat(chain(javaScript(policy, receipt, "await verifyReceipt(readFileSync(target, 'utf8'), policy)")))
                .isEqualTo(SEALED_CHAIN);
    }

    @AfterEach
    void stop() throws Exception {
        while (!running.isEmpty()) {
            running.remove(running.size() - 1).close();
        }
    }

    private static void assertNamesTheDepot(SporfClient client, HttpRequest request) {
        RejectedException rejection = catchThrowableOfType(
                RejectedException.class, () -> client.send(request).awaitSeal());

        assertThat(rejection)
                .hasFieldOrPropertyWithValue("reason", Reason.MEASUREMENT_NOT_ALLOWED)
                .hasMessageContainingAll("depot", "/tmp/unknown");
    }

    /** Its keys are then new, and their proofs show the list as it is. */
    private static void restart(Hop hop) throws IOException {
        Sporf sporf = hop.app().context().getBean(Sporf.class);
        sporf.stop();
        sporf.start();
    }

    private Hop start(String name, String version, Class<?> controller, String... more) throws Exception {
        Path home = Files.createDirectory(directory.resolve(name));
        TestKernel kernel = TestKernel.boot(home);
        running.add(kernel);
        String jar = "/opt/" + name + ".jar";
        kernel.measure(List.of(entry(jar)));
        List<String> properties = new ArrayList<>(List.of(more));
        String[] root = {"sporf.tpm.device=" + kernel.device(), "sporf.ima.log=" + kernel.list()};
        properties.addAll(name.equals(BEHIND_A_DAEMON) ? startDaemon(home, root) : List.of(root));
        RunningApp app = RunningApp.start(home, controller, properties.toArray(String[]::new));
        running.add(app);

        Identity identity = app.identity();
        Map<String, Object> web = machine(name, "web", identity.attestationKey(), name);
        web.put("origins", List.of(app.url("").toString()));
        machines.add(web);
        machines.add(machine(name + "-clock", "time", identity.timeAttestationKey(), "time"));
        Map<String, Object> release = Map.of("name", name + "-" + version, "ima", digests(jar));
        baselines.put(name, Map.of("ima", Map.of("digests", digests("boot_aggregate")), "releases", List.of(release)));
        return new Hop(kernel, app);
    }

    private List<String> startDaemon(Path home, String... root) throws Exception {
        TestDaemon daemon = TestDaemon.prepare(home, root).start();
        running.add(daemon);
        return List.of(
                "sporf.keys.isolation=process",
                "sporf.daemon.socket=" + daemon.socket(),
                "sporf.daemon.user=" + TestDaemon.USER,
                "sporf.daemon.timeout=1m");
    }

    private String[] calling(Hop next) throws IOException {
        return new String[] {
            "sporf.clients.next.url=" + next.app().url(""),
            "sporf.clients.next.policy=" + writePolicy(),
            "sporf.clients.next.sources=true"
        };
    }

    /** Of the machines so far. */
    private Path writePolicy() throws IOException {
        JsonObject policy =
                new JsonObject().put("version", 2).put("machines", machines).put("baselines", baselines);
        return Files.writeString(directory.resolve("policy-" + machines.size() + ".json"), policy.toString());
    }

    private static Map<String, Object> machine(String name, String role, Bytes key, String baseline) {
        return new HashMap<>(
                Map.of("name", name, "role", role, "attestationKey", key, "root", "first-use", "baseline", baseline));
    }

    private static Map<String, List<String>> digests(String name) {
        return Map.of(name, List.of(entry(name).digest()));
    }

    private static String fetchInJavaScript(Path policy, Hop hop) throws Exception {
        return javaScript(policy, hop.app().url("/count"), """
                await createSporf({ policy }).fetch(target).then((response) => response.sporf.sealed)
                  .catch((error) => ({ ...error, message: error.message }))""");
    }

    private static String javaScript(Path policy, Object target, String expression) throws Exception {
        String script = """
                import { readFileSync } from 'node:fs';
                import { createSporf, verifyReceipt } from './src/main/js/sporf.js';
                const [policy, target] = [readFileSync(process.argv[1], 'utf8'), process.argv[2]];
                """ + "console.log(JSON.stringify(" + expression + "));";
        Programs.Result result =
                NodeJs.run("--input-type=module", "--eval", script, policy.toString(), target.toString());
        assertThat(result.exit()).as("%s", result).isZero();
        return result.out();
    }

    private static List<String> chain(String verdict) {
        List<String> hops = new ArrayList<>();
        describe(Json.parse(verdict), hops);
        return hops;
    }

    private static void describe(JsonValue verdict, List<String> hops) {
        hops.add(verdict.get("verdict").text() + " " + verdict.get("machine").text() + " "
                + verdict.get("release").text());
        if (verdict.fields().containsKey("sources")) {
            verdict.get("sources").list(source -> source).forEach(source -> describe(source, hops));
        }
    }
}
