package dev.sporf.verifier.internal.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.proof.Epoch;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.proof.Standbys;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestQuoter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The resources that enrolment reads, for machines whose state and honesty a test chooses. */
final class StagedServer implements AutoCloseable {
    private static final Pattern MEASUREMENTS =
            Pattern.compile("/shop/sporf/v1/measurements/(\\w+)/(\\w+)\\?from=(\\d+)&to=(\\d+)");

    final Host web = new Host("app.jar");
    final Host time = new Host("clock.jar");
    volatile String scheme = KeyLeaf.ECDSA_P256;
    volatile long unixMillis = System.currentTimeMillis();
    volatile UnaryOperator<String> alterIdentity = json -> json;
    volatile UnaryOperator<List<LogEntry>> alterEntries = entries -> entries;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    static final class Host {
        volatile TestQuoter quoter = new TestQuoter();
        final RunId run = RunId.random();
        final List<LogEntry> ima = new CopyOnWriteArrayList<>();
        final List<LogEntry> application = new CopyOnWriteArrayList<>();
        volatile boolean software;

        Host(String jar) {
            application.add(LogEntry.of(jar, Hash.ZERO));
        }

        private Attestation attest(String label, byte[] payload) throws IOException {
            quoter.setPcr(LogEntry.IMA_PCR, head(ima));
            Quote quote = quoter.quote(Attestation.qualifyingData(label, run, head(application), payload));
            LogClaim code = LogClaim.stated(LogName.APPLICATION, application.size(), head(application));
            LogClaim kernel = LogClaim.quoted(LogName.IMA, ima.size(), quote.pcrs());
            return Attestation.of(id(), run, quote, ima.isEmpty() ? List.of(code) : List.of(kernel, code));
        }

        Hash id() {
            return Sha256.of(quoter.attestationKey().toArray());
        }

        private static Hash head(List<LogEntry> entries) {
            Hash head = Hash.ZERO;
            for (LogEntry entry : entries) {
                head = entry.extend(head);
            }
            return head;
        }
    }

    StagedServer() throws IOException {
        server.createContext("/shop/sporf/v1/identity", exchange -> send(exchange, identity()));
        server.createContext("/shop/sporf/v1/measurements", exchange -> send(exchange, measurements(exchange)));
        server.start();
    }

    String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String url() {
        return origin() + "/shop";
    }

    private byte[] identity() throws IOException {
        Attestation clock = time.attest(AttestedTime.LABEL, AttestedTime.payload(unixMillis, 0, Hash.ZERO));
        AttestedTime now = new AttestedTime(unixMillis, 0, Hash.ZERO, clock);
        Epoch epoch = new Epoch(1, Hash.ZERO, now, web.attest(Epoch.LABEL, Epoch.payload(1, Hash.ZERO, now)));
        Identity identity = new Identity(
                web.quoter.attestationKey(),
                epoch,
                time.quoter.attestationKey(),
                web.software,
                time.software,
                scheme,
                Standbys.NONE);
        return alterIdentity.apply(identity.toJson().toString()).getBytes(StandardCharsets.UTF_8);
    }

    private byte[] measurements(HttpExchange exchange) {
        MatchResult asked = MEASUREMENTS
                .matcher(exchange.getRequestURI().toString())
                .results()
                .findFirst()
                .orElseThrow();
        Host host = asked.group(1).equals(web.run.hex()) ? web : time;
        List<LogEntry> log = asked.group(2).equals("ima") ? host.ima : host.application;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int to = Math.min(log.size(), Integer.parseInt(asked.group(4)));
        alterEntries
                .apply(log.subList(Integer.parseInt(asked.group(3)), to))
                .forEach(entry -> out.writeBytes(entry.bytes()));
        return out.toByteArray();
    }

    private static void send(HttpExchange exchange, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
