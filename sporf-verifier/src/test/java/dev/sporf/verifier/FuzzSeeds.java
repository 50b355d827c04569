package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.proof.KeyProof;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Issuer;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import dev.sporf.verifier.internal.policy.Revocation;
import dev.sporf.verifier.internal.policy.RootKind;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Good inputs for the fuzzer to start from, cut from the protocol's vectors. */
final class FuzzSeeds {
    static final String POLICY = Vectors.text("policy.json");
    static final String RECEIPT = Vectors.text("receipts/post-with-location.json");
    static final KeyProof KEY_PROOF = KeyProof.read(Json.parse(RECEIPT).get("keyProof"));
    static final Seal SEAL = Seal.read(Json.parse(RECEIPT).get("seal"));
    static final Quote QUOTE = KEY_PROOF.epoch().attestation().quote();
    static final AttestationKey KEY = keyOf(KEY_PROOF);
    static final JsonValue HEADERS = Json.parse(RECEIPT).get("response").get("headers");
    static final JsonValue IMA_LOG = Json.parse(RECEIPT)
            .get("measurements")
            .get(KEY_PROOF.epoch().attestation().run().hex())
            .get("ima");

    private FuzzSeeds() {}

    static List<byte[]> quotes() {
        KeyProof rsa = KeyProof.read(
                Json.parse(Vectors.text("receipts/rsa-attestation-key.json")).get("keyProof"));
        return List.of(
                QUOTE.attest().toArray(),
                QUOTE.signature().toArray(),
                KEY.encoded().toArray(),
                keyOf(rsa).encoded().toArray(),
                publicArea());
    }

    static List<byte[]> logs() {
        byte[] binary = IMA_LOG.base64().toArray();
        String ascii = MeasurementList.read(binary).entries().stream()
                .map(FuzzSeeds::asciiLine)
                .collect(Collectors.joining());
        return List.of(binary, ascii.getBytes(UTF_8));
    }

    static List<byte[]> boots() {
        return List.of(BootLogFile.toServe(TestBoot.PLAIN.log()).bytes());
    }

    static List<byte[]> proofs() {
        JsonValue ofFile = Json.parse(Vectors.text("static/receipts/file.json")).get("staticProof");
        return Stream.of(
                        KEY_PROOF.toJson(),
                        SEAL.toJson(),
                        StaticProof.read(ofFile).toJson())
                .map(Json::write)
                .toList();
    }

    static List<byte[]> policies() {
        return bytes(Stream.of(
                POLICY, Vectors.text("static/policy.json"), Vectors.text("baselines/policy.json"), secondVersion()));
    }

    /** The same policy with the application as a release, beside another, and every other field of version 2. */
    static String secondVersion() {
        PolicyDocument policy = PolicyReader.read(POLICY);
        Baseline shop = policy.baselines().get("shop");
        ListedRelease running = ListedRelease.named("1.5")
                .withSource(Optional.of("https://git.example/shop"), Optional.of("abc123"))
                .with(
                        LogName.APPLICATION,
                        shop.log(LogName.APPLICATION).orElseThrow().digests());
        Map<String, Set<String>> other = Map.of("old.jar", Set.of("sha256:" + Hash.ZERO));
        ListedRelease old =
                ListedRelease.named("1.4").with(LogName.APPLICATION, other).with(LogName.IMA, other);
        Baseline whole = shop.with(LogName.APPLICATION, LogBaseline.EMPTY.withGroups(Map.of("1.3", other)))
                .withReleases(List.of(old, running));
        P256PublicKey key = new P256PrivateKey(BigInteger.TWO).publicKey();
        Issuer issuer = new Issuer(
                "fleet", key, List.of("https://shop.example"), "shop", Optional.of("shop"), RootKind.TPM, 3600);
        PolicyDocument second = policy.withBaseline("shop", whole)
                .withIssuers(List.of(issuer))
                .withRevoked(List.of(new Revocation(Hash.ZERO, Optional.of("web-3"))));
        return new String(PolicyWriter.write(second), UTF_8);
    }

    static List<byte[]> fields() {
        Stream<String> signed =
                SplicedReceipts.FIELDS.stream().map(name -> HEADERS.get(name).text());
        String everyType = "a=1, b=-1.5;c, d=(\"e\\\"\" f/g);h=?0, i=:AA==:, j=@1, k=%\"%c3%a9\"";
        return bytes(Stream.concat(signed, Stream.of(everyType)));
    }

    /** The request and the response, which in a whole receipt are too small a part to be hit often. */
    static List<byte[]> exchanges() {
        return bytes(Stream.of(RECEIPT.substring(0, RECEIPT.indexOf("\"keyProof\""))));
    }

    static List<byte[]> receipts() {
        return bytes(Stream.of("post-with-location", "head", "expected-subject", "rsa-attestation-key", "no-seal-yet")
                .map(name -> Vectors.text("receipts/" + name + ".json")));
    }

    private static AttestationKey keyOf(KeyProof proof) {
        return PolicyReader.read(POLICY).machines().stream()
                .map(machine -> machine.key())
                .filter(key -> key.machine().equals(proof.epoch().attestation().machine()))
                .findFirst()
                .orElseThrow();
    }

    /** The TPMT_PUBLIC of a restricted P-256 signing key. */
    private static byte[] publicArea() {
        String spki = KEY.encoded().hex();
        String point = spki.substring(spki.length() - 128);
        String head = "0023" + "000b" + "00050472" + "0000" + "0010" + "0018000b" + "0003" + "0010";
        return HexFormat.of().parseHex(head + "0020" + point.substring(0, 64) + "0020" + point.substring(64));
    }

    private static String asciiLine(LogEntry entry) {
        String templateHash = HexFormat.of().formatHex(entry.bytes(), 4, 24);
        return String.join(" ", "10", templateHash, entry.templateName(), entry.digest(), entry.name()) + "\n";
    }

    private static List<byte[]> bytes(Stream<String> texts) {
        return texts.map(text -> text.getBytes(UTF_8)).toList();
    }
}
