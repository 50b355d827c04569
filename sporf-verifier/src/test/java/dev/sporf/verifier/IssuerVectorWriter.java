package dev.sporf.verifier;

import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.envelope.MachineCertificate;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Writes the vectors for issuers. Each that is rejected differs from one that passes in one thing. */
final class IssuerVectorWriter {
    private static final String SEALED = "sealed";
    private static final String UNKNOWN = "unknown-machine";
    private static final String SHOP = "https://shop.example";
    private static final String BLOG = "https://blog.example";
    private static final long NOW = Site.NOW.getEpochSecond();
    private static final long MOST = 3600;

    private final Path out;
    private final P256PrivateKey fleet = P256PrivateKey.generate();
    private final P256PrivateKey blog = P256PrivateKey.generate();
    private final P256PrivateKey modest = P256PrivateKey.generate();
    private final P256PrivateKey lost = P256PrivateKey.generate();
    private final List<JsonObject> machines = new ArrayList<>();
    private final List<JsonObject> revoked = new ArrayList<>();
    private final JsonObject expected = new JsonObject();

    /** A node with a time key of its own, both certified by the issuer "fleet". */
    private final class Case {
        final ReceiptBuilder receipt = new ReceiptBuilder();
        final Host web = receipt.site.web;
        final Host clock = receipt.site.clock;
        final JsonObject ofWeb = payload("web-3", "web", web, "shop");
        final JsonObject ofClock = payload("web-3-time", "time", clock, "clock");
        P256PrivateKey webIssuer = fleet;
        P256PrivateKey clockIssuer = fleet;

        /** Certifies what the test has not. */
        String build() {
            web.certificate = web.certificate.or(() -> signed(ofWeb, webIssuer));
            clock.certificate = clock.certificate.or(() -> signed(ofClock, clockIssuer));
            return receipt.build();
        }
    }

    private IssuerVectorWriter(Path out) {
        this.out = out;
    }

    /** Takes the folder to write to. */
    public static void main(String[] args) throws IOException {
        new IssuerVectorWriter(Path.of(args[0])).write();
    }

    private void write() throws IOException {
        Files.createDirectories(out.resolve("receipts"));
        add("certified", SEALED, c -> {});
        writeRevocations();
        writeEnvelopes();
        writeLimits();
        writeOtherOrigins();

        revoked.add(new JsonObject().put("key", lost.publicKey().id()).put("name", "lost"));
        JsonObject allowing = new JsonObject().put("application", Site.allowing("shop.jar"));
        JsonObject policy = new JsonObject()
                .put("version", 2)
                .put("machines", machines)
                .put(
                        "issuers",
                        List.of(
                                issuer("fleet", fleet, SHOP, "shop").put("timeBaseline", "clock"),
                                issuer("blog", blog, BLOG, "any").put("timeBaseline", "any"),
                                issuer("modest", modest, SHOP, "shop").put("root", "first-use"),
                                issuer("lost", lost, SHOP, "shop").put("timeBaseline", "clock")))
                .put("revoked", revoked)
                .put(
                        "baselines",
                        new JsonObject()
                                .put("shop", allowing)
                                .put("clock", allowing)
                                .put("any", Map.of()));
        Files.write(out.resolve("policy.json"), Json.writeIndented(policy));
        Files.write(out.resolve("expected.json"), Json.writeIndented(expected));
    }

    private void writeRevocations() throws IOException {
        add("revoked-machine", "revoked", c -> revoke(c.web));
        add("revoked-time-key", "revoked", c -> revoke(c.clock));
        add("revoked-listed-machine", "revoked", c -> {
            list(c.web);
            revoke(c.web);
        });
        add("revoked-issuer", "revoked", c -> c.webIssuer = lost);
        add("revoked-issuer-of-time", "revoked", c -> c.clockIssuer = lost);
        add("listed-wins-over-a-revoked-issuer", SEALED, c -> {
            list(c.web);
            c.webIssuer = lost;
        });
        add("listed-wins-over-wider-origins", "wrong-origin", c -> list(c.web).put("origins", List.of(BLOG)));
    }

    private void writeEnvelopes() throws IOException {
        add("unknown-issuer", UNKNOWN, c -> c.webIssuer = P256PrivateKey.generate());
        add("signature-of-another-issuer", UNKNOWN, c -> {
            Envelope byBlog = signed(c.ofWeb, blog).orElseThrow();
            Envelope unsigned = new Envelope(byBlog.payloadType(), byBlog.payload(), List.of());
            c.web.certificate = Optional.of(
                    unsigned.with(fleet.publicKey(), byBlog.signatures().get(0).sig()));
        });
        add("other-type", "malformed", c -> {
            Envelope other = Envelope.of("application/vnd.sporf.policy+json", Json.write(c.ofWeb));
            c.web.certificate = Optional.of(other.signedBy(fleet));
        });
        add("name-with-a-line-feed", "malformed", c -> c.ofWeb.put("name", "web\n1"));
        add("unknown-root", "malformed", c -> c.ofWeb.put("root", "vault"));
        add("unknown-role", "malformed", c -> c.ofWeb.put("role", "both"));
        add("other-key", UNKNOWN, c -> c.ofWeb.put("attestationKey", new Host().key.publicKey()));
        add("other-role", UNKNOWN, c -> c.ofWeb.put("role", "time"));
    }

    private void writeLimits() throws IOException {
        add("origin-beyond-the-issuers", UNKNOWN, c -> c.ofWeb.put("origins", List.of(SHOP, BLOG)));
        add("no-origins", "wrong-origin", c -> c.ofWeb.put("origins", List.of()));
        add("other-baseline", UNKNOWN, c -> c.ofWeb.put("baseline", "any"));
        add("time-key-under-the-web-baseline", UNKNOWN, c -> c.ofClock.put("baseline", "shop"));
        add("issuer-without-a-time-baseline", UNKNOWN, c -> {
            c.clockIssuer = modest;
            c.ofClock.put("baseline", "shop");
        });
        add("still-appraised", "measurement-not-allowed", c -> c.web.application.add(Host.entry("other.jar")));
        add("first-second", SEALED, c -> valid(c.ofWeb, NOW, NOW + MOST));
        add("last-second", SEALED, c -> {
            valid(c.ofWeb, NOW - MOST, NOW);
            c.receipt.site.time = Site.NOW.plusMillis(999);
        });
        add("lifetime-too-long", UNKNOWN, c -> valid(c.ofWeb, NOW, NOW + MOST + 1));
        add("not-yet-valid", UNKNOWN, c -> valid(c.ofWeb, NOW + 1, NOW + MOST));
        add("expired", UNKNOWN, c -> valid(c.ofWeb, NOW - MOST, NOW - 1));
        add("time-key-expired", UNKNOWN, c -> valid(c.ofClock, NOW - MOST, NOW - 1));
        add("root-above-the-issuers", SEALED, c -> c.webIssuer = modest);
        add("root-below-the-issuers", SEALED, c -> c.ofWeb.put("root", "software"));
    }

    /** What the holder of the key of "blog" can try against the shop. */
    private void writeOtherOrigins() throws IOException {
        add("web-key-of-another-origin", "wrong-origin", c -> c.web.certificate = ofBlog(c.ofWeb));
        add("time-key-of-another-origin", "wrong-origin", c -> c.clock.certificate = ofBlog(c.ofClock));
        add("time-key-of-another-origin-for-a-listed-machine", "wrong-origin", c -> {
            list(c.web);
            c.clock.certificate = ofBlog(c.ofClock);
        });
        add("seal-with-a-time-key-of-another-origin", "wrong-origin", c -> {
            c.receipt.beforeSeal = () -> c.clock.certificate = ofBlog(c.ofClock);
        });
        add("seal-under-the-baseline-of-another-origin", "wrong-origin", c -> {
            c.receipt.beforeSeal = () -> {
                c.web.application.add(Host.entry("intruder.jar"));
                c.web.certificate = ofBlog(c.ofWeb);
            };
        });
    }

    private Optional<Envelope> ofBlog(JsonObject payload) {
        return signed(payload.put("origins", List.of(BLOG)).put("baseline", "any"), blog);
    }

    private void add(String name, String outcome, Consumer<Case> change) throws IOException {
        Case one = new Case();
        change.accept(one);
        Files.writeString(out.resolve("receipts/" + name + ".json"), one.build() + "\n");
        expected.put(name, outcome);
    }

    private JsonObject list(Host web) {
        JsonObject machine = Site.machine("listed-" + machines.size(), "web", web, "shop");
        machines.add(machine);
        return machine;
    }

    private void revoke(Host host) {
        revoked.add(new JsonObject()
                .put("key", Sha256.of(host.key.publicKey().toArray()))
                .put("name", "revoked-" + revoked.size()));
    }

    static JsonObject issuer(String name, P256PrivateKey key, String origin, String baseline) {
        return new JsonObject()
                .put("name", name)
                .put("publicKey", key.publicKey().encoded())
                .put("origins", List.of(origin))
                .put("baseline", baseline)
                .put("root", "tpm")
                .put("maxLifetimeSeconds", MOST);
    }

    /** A certificate's payload for the shop, spelt out here so that it owes nothing to the product's writer. */
    static JsonObject payload(String name, String role, Host host, String baseline) {
        return valid(Site.machine(name, role, host, baseline).put("origins", List.of(SHOP)), NOW - 60, NOW + 600);
    }

    static Optional<Envelope> signed(JsonObject payload, P256PrivateKey issuer) {
        return Optional.of(Envelope.of(MachineCertificate.PAYLOAD_TYPE, Json.write(payload))
                .signedBy(issuer));
    }

    private static JsonObject valid(JsonObject payload, long notBefore, long notAfter) {
        return payload.put("notBefore", notBefore).put("notAfter", notAfter);
    }
}
