package dev.sporf.verifier;

import static dev.sporf.verifier.SignedEntries.entry;
import static dev.sporf.verifier.SignedEntries.field;
import static dev.sporf.verifier.SignedEntries.fieldOf;
import static dev.sporf.verifier.SignedEntries.newKey;
import static dev.sporf.verifier.SignedEntries.signed;
import static dev.sporf.verifier.SignedEntries.withField;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.policy.FileSigner;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;

/** Writes the vectors for signers and releases, from lists that Debian's kernels wrote and from fresh keys. */
final class BaselineVectorWriter {
    private static final String SEALED = "sealed";
    private static final String REFUSED = "measurement-not-allowed";

    private final Path captured;
    private final Path out;
    private final KeyPair p256 = newKey("EC", new ECGenParameterSpec("secp256r1"));
    private final KeyPair p384 = newKey("EC", new ECGenParameterSpec("secp384r1"));
    // The spare bits of its first byte leave room for a signature plus the modulus.
    private final KeyPair rsa = newKey("RSA", new RSAKeyGenParameterSpec(3074, RSAKeyGenParameterSpec.F4));
    private final Host clock = new Host();
    private final List<JsonObject> machines = new ArrayList<>(List.of(Site.machine("clock", "time", clock, "clock")));
    private final JsonObject baselines = new JsonObject().put("clock", Map.of());
    private final JsonObject expected = new JsonObject();
    private Host web = new Host();

    private BaselineVectorWriter(Path captured, Path out) {
        this.captured = captured;
        this.out = out;
    }

    /** Takes the folder of the captures, and the folder to write to. */
    public static void main(String[] args) throws IOException, GeneralSecurityException {
        new BaselineVectorWriter(Path.of(args[0]), Path.of(args[1])).write();
    }

    private void write() throws IOException, GeneralSecurityException {
        Files.createDirectories(out.resolve("receipts"));
        writeCapturedLists();
        writeFreshKeys();
        writeReleases();
        JsonObject policy =
                new JsonObject().put("version", 1).put("machines", machines).put("baselines", baselines);
        Files.write(out.resolve("policy.json"), Json.writeIndented(policy));
        Files.write(out.resolve("expected.json"), Json.writeIndented(expected));
    }

    private void writeCapturedLists() throws IOException, GeneralSecurityException {
        List<LogEntry> older = list("ima-sig-ecdsa");
        List<LogEntry> newer = list("kernel-6.12-per-bank-lists");
        JsonObject rsaSigner = signer("ima-sig-ecdsa/ima-rsa.crt");
        JsonObject ecSigner = signer("ima-sig-ecdsa/ima-ec.crt");

        begin(
                "linux-6.12",
                unsigned(newer).put("allowViolations", true),
                signer("kernel-6.12-per-bank-lists/ima-rsa.crt"));
        add("linux-6.12", SEALED, newer.toArray(LogEntry[]::new));
        begin("rsa-signer-only", unsigned(older), rsaSigner);
        add("linux-6.1-without-the-ecdsa-signer", REFUSED, older.toArray(LogEntry[]::new));
        begin("linux-6.1", unsigned(older), rsaSigner, ecSigner);
        add("linux-6.1", SEALED, older.toArray(LogEntry[]::new));

        LogEntry byRsa = named(older, "/usr/bin/signed-rsa");
        writeChangedSignatures("rsa", byRsa);
        writeChangedSignatures("ecdsa", named(older, "/usr/bin/signed-ec"));
        writeChangedEntries(byRsa);
        add("rsa-other-key", REFUSED, signed("/a", rsa, 256));
        add("ecdsa-other-key", REFUSED, signed("/a", p256, 256));
    }

    private void writeChangedSignatures(String kind, LogEntry good) throws IOException {
        byte[] field = fieldOf(good);
        byte[] value = Arrays.copyOfRange(field, 9, field.length);
        add(kind + "-good", SEALED, good);
        add(kind + "-changed-digest", REFUSED, entry("ima-sig", "sha256:" + Host.hash("other"), good.name(), field));
        add(kind + "-changed-signature", REFUSED, changed(good, field.length - 1, field[field.length - 1] ^ 1));
        add(kind + "-trailing-byte", REFUSED, withField(good, field(256, Arrays.copyOf(value, value.length + 1))));
        add(
                kind + "-leading-zero",
                REFUSED,
                withField(good, field(256, new Encoder().u8(0).raw(value).toArray())));
    }

    private void writeChangedEntries(LogEntry good) throws IOException {
        byte[] field = fieldOf(good);
        add("other-path", SEALED, entry("ima-sig", good.digest(), "/tmp/anywhere", field));
        add("other-template-name", SEALED, entry("ima-buf", good.digest(), good.name(), field));
        add("other-key-id", SEALED, changed(good, 3, 0));
        add("unsigned", REFUSED, withField(good, new byte[0]));
        add("no-third-field", REFUSED, entry("ima-ng", good.digest(), good.name()));
        add("signature-in-fourth-field", REFUSED, entry("ima-sig", good.digest(), good.name(), new byte[0], field));
        add("truncated-header", REFUSED, withField(good, Arrays.copyOf(field, 8)));
        add("header-of-evm", REFUSED, changed(good, 0, 5));
        add("header-of-version-3", REFUSED, changed(good, 1, 3));
        add("header-of-other-length", REFUSED, changed(good, 8, 1));
        add("verity-digest", REFUSED, entry("ima-sig", "verity:" + good.digest(), good.name(), field));
        add(
                "digest-of-other-algorithm",
                REFUSED,
                entry("ima-sig", good.digest().replace("sha256", "rmd256"), "/a", field));
        add("signature-as-a-buffer", REFUSED, entry("ima-buf", "sha256:" + Sha256.of(field), good.name(), field));
        byte[] violation = good.bytes();
        Arrays.fill(violation, 4, 24, (byte) 0);
        add("signed-violation", REFUSED, new LogReader(violation).next());
    }

    private void writeFreshKeys() throws IOException, GeneralSecurityException {
        begin("three-signers", new JsonObject(), signer(p256), signer(p384), signer(rsa));
        List<LogEntry> good = new ArrayList<>();
        for (KeyPair key : List.of(p256, p384, rsa)) {
            for (int sha : List.of(256, 384, 512)) {
                good.add(signed("/usr/bin/tool-" + good.size(), key, sha));
            }
        }
        add("every-key-with-every-hash", SEALED, good.toArray(LogEntry[]::new));
        add("rsa-sha1", REFUSED, signed("/a", rsa, 1));
        add("ecdsa-sha1", REFUSED, signed("/a", p256, 1));
        // An ECDSA signature does not name its hash, so only the header's check refuses these two.
        add("header-of-other-hash", REFUSED, changed(signed("/a", p256, 256), 2, 5));
        LogEntry longer = signed("/a", p256, 384);
        String tooLong = longer.digest().replace("sha384", "sha256");
        add("digest-of-other-length", REFUSED, changed(entry("ima-sig", tooLong, "/a", fieldOf(longer)), 2, 4));
        add("ecdsa-forged-for-a-digest-of-zeros", REFUSED, forgedForZeros());
        add(
                "ecdsa-signature-of-zeros",
                REFUSED,
                withField(longer, field(384, HexFormat.of().parseHex("3006020100020100"))));
        add("rsa-signature-plus-modulus", REFUSED, plusModulus(signed("/a", rsa, 256)));
        add("rsa-signature-without-its-leading-zero", REFUSED, withoutLeadingZero());
    }

    private void writeReleases() throws IOException {
        LogEntry first = LogEntry.of("/opt/shop.jar", Host.hash("1.0"));
        LogEntry second = LogEntry.of("/opt/shop.jar", Host.hash("1.1"));
        LogEntry library = Host.entry("/opt/library.jar");
        JsonObject releases =
                new JsonObject().put("1.0", digests(List.of(first))).put("1.1", digests(List.of(second, library)));
        begin(
                "releases",
                Site.allowing("/usr/bin/java")
                        .put("required", List.of(first.name()))
                        .put("releases", releases));
        add("releases-side-by-side", SEALED, Host.entry("/usr/bin/java"), first, second, library);
        add("release-not-listed", REFUSED, first, LogEntry.of(first.name(), Host.hash("0.9")));
        add("release-under-another-name", REFUSED, first, LogEntry.of(library.name(), Host.hash("1.1")));
        add("release-without-a-required-name", "measurement-missing", library);
    }

    /** With r = s = the key's x, verification computes 0·G + 1·Q. */
    private LogEntry forgedForZeros() throws IOException {
        ECPublicKey key = (ECPublicKey) p256.getPublic();
        BigInteger order = key.getParams().getOrder();
        BigInteger x = key.getW().getAffineX().mod(order);
        return entry(
                "ima-sig", "sha256:" + Hash.ZERO, "/a", field(256, StandardDSAEncoding.INSTANCE.encode(order, x, x)));
    }

    private LogEntry plusModulus(LogEntry good) {
        byte[] field = fieldOf(good);
        BigInteger value = new BigInteger(1, field, 9, field.length - 9);
        return withField(
                good,
                field(
                        256,
                        value.add(((RSAPublicKey) rsa.getPublic()).getModulus()).toByteArray()));
    }

    private LogEntry withoutLeadingZero() throws GeneralSecurityException {
        for (int i = 0; ; i++) {
            LogEntry good = signed("/a" + i, rsa, 256);
            byte[] field = fieldOf(good);
            if (field[9] == 0) {
                return withField(good, field(256, Arrays.copyOfRange(field, 10, field.length)));
            }
        }
    }

    /** The vectors that follow are of a machine with this baseline. */
    private void begin(String name, JsonObject ima, JsonObject... signers) {
        web = new Host();
        machines.add(Site.machine(name, "web", web, name));
        baselines.put(name, Map.of("ima", ima.putIfPresent("signers", signers.length == 0 ? null : List.of(signers))));
    }

    private void add(String name, String verdict, LogEntry... entries) throws IOException {
        ReceiptBuilder receipt = new ReceiptBuilder();
        receipt.site.clock.key = clock.key;
        receipt.site.web.key = web.key;
        receipt.site.web.ima.clear();
        receipt.site.web.ima.addAll(List.of(entries));
        Files.writeString(out.resolve("receipts/" + name + ".json"), receipt.build() + "\n");
        expected.put(name, verdict);
    }

    private List<LogEntry> list(String capture) throws IOException {
        return MeasurementList.read(Files.readAllBytes(captured.resolve(capture + "/binary_runtime_measurements")))
                .entries();
    }

    private JsonObject signer(String certificate) throws IOException {
        FileSigner signer = FileSigner.parse(certificate, Files.readAllBytes(captured.resolve(certificate)));
        return SignedEntries.signer(signer.publicKey().toArray());
    }

    private static JsonObject signer(KeyPair key) {
        return SignedEntries.signer(key.getPublic().getEncoded());
    }

    private static JsonObject unsigned(List<LogEntry> entries) {
        List<LogEntry> listed = entries.stream()
                .filter(entry -> !entry.isViolation() && !entry.name().startsWith("/usr/bin/signed"))
                .toList();
        return new JsonObject().put("digests", digests(listed));
    }

    private static Map<String, Set<String>> digests(List<LogEntry> entries) {
        Map<String, Set<String>> digests = new TreeMap<>();
        entries.forEach(entry ->
                digests.computeIfAbsent(entry.name(), name -> new TreeSet<>()).add(entry.digest()));
        return digests;
    }

    private static LogEntry named(List<LogEntry> entries, String name) {
        return entries.stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static LogEntry changed(LogEntry entry, int at, int value) {
        byte[] field = fieldOf(entry);
        field[at] = (byte) value;
        return withField(entry, field);
    }
}
