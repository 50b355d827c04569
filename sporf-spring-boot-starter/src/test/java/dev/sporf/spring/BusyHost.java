package dev.sporf.spring;

import dev.sporf.Sporf;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestKernel;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** An application that is its own time authority, on a host with a long IMA list. It counts what is sent of that list. */
final class BusyHost implements AutoCloseable {
    /** What an entry costs does not depend on their number, which may be up to 20,000. */
    static final int ENTRIES = Integer.getInteger("sporf.test.entries", 3000);

    private final List<LogEntry> entries = entries();
    private final AtomicLong sent = new AtomicLong();
    private final TestKernel kernel;
    private final RunningApp app;
    private final TamperingRelay relay;

    BusyHost(Path directory) throws Exception {
        kernel = TestKernel.boot(directory);
        try {
            kernel.measure(entries);
            app = RunningApp.start(
                    directory,
                    BrowserApp.Routes.class,
                    "sporf.tpm.device=" + kernel.device(),
                    "sporf.ima.log=" + kernel.list());
        } catch (IOException | RuntimeException e) {
            kernel.close();
            throw e;
        }
        relay = new TamperingRelay(app.url(""));
        count();
    }

    URI url() {
        return relay.url();
    }

    /** Appraises the list for both of the host's roles, as an enrolled policy does. It allows the names that match. */
    String policy(String pattern) throws Exception {
        Identity identity = app.identity();
        return new JsonObject()
                .put("version", 1)
                .put(
                        "machines",
                        List.of(
                                machine("web", identity.attestationKey()),
                                machine("time", identity.timeAttestationKey())))
                .put("baselines", Map.of("host", Map.of("ima", Map.of("excludes", List.of("boot_aggregate", pattern)))))
                .toString();
    }

    long listBytes() throws IOException {
        return Files.size(kernel.list());
    }

    /** The bytes of the list that have gone over the wire since the last call. */
    long takeSent() {
        return sent.getAndSet(0);
    }

    /** Begins a new run, before which the kernel has measured some known files again. */
    void restartAfter(int measurements) throws Exception {
        Sporf sporf = app.context().getBean(Sporf.class);
        sporf.stop();
        kernel.measure(entries.subList(0, measurements));
        sporf.start();
        count();
    }

    @Override
    public void close() {
        relay.close();
        app.close();
        kernel.close();
    }

    private void count() throws Exception {
        Epoch epoch = app.identity().epoch();
        relay.behave();
        for (Attestation attestation : List.of(epoch.attestation(), epoch.time().attestation())) {
            relay.change(
                    "/sporf/v1/measurements/" + attestation.run() + "/ima", reply -> sent.addAndGet(reply.body.length));
        }
    }

    private static Map<String, Object> machine(String role, Bytes key) {
        return Map.of("name", role, "role", role, "attestationKey", key, "root", "first-use", "baseline", "host");
    }

    /** Real paths, those of the JDK's classes, in an order that does not help a compressor. */
    private static List<LogEntry> entries() throws IOException {
        try (Stream<Path> files =
                Files.walk(Path.of(URI.create("jrt:/java.base")).getParent())) {
            List<String> names = new ArrayList<>(files.map(Path::toString)
                    .filter(name -> name.endsWith(".class"))
                    .toList());
            Collections.shuffle(names, new Random(1));
            return names.subList(0, ENTRIES).stream().map(TestKernel::entry).toList();
        }
    }
}
