package dev.sporf.verifier;

import static dev.sporf.verifier.SignedEntries.fieldOf;
import static dev.sporf.verifier.SignedEntries.newKey;
import static dev.sporf.verifier.SignedEntries.signed;
import static dev.sporf.verifier.SignedEntries.signer;
import static dev.sporf.verifier.SignedEntries.withField;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Signers and releases, in Java and in sporf.js. */
@PropertyDefaults(tries = 60, shrinking = ShrinkingMode.OFF)
@Tag("slow")
@net.jqwik.api.Tag("slow")
class SignersTest {
    private static final Path VECTORS = Vectors.DIRECTORY.resolve("baselines");
    private static final List<KeyPair> KEYS = List.of(
            newKey("EC", new ECGenParameterSpec("secp256r1")),
            newKey("EC", new ECGenParameterSpec("secp384r1")),
            newKey("RSA", new RSAKeyGenParameterSpec(2048, RSAKeyGenParameterSpec.F4)));

    static Set<String> vectors() {
        return TestData.json(VECTORS.resolve("expected.json")).fields().keySet();
    }

    static List<byte[]> keysThatMayNotSign() throws IOException {
        BigInteger modulus = BigInteger.ONE.shiftLeft(2047).setBit(0);
        BigInteger f4 = RSAKeyGenParameterSpec.F4;
        byte[] offCurve = KEYS.get(0).getPublic().getEncoded();
        offCurve[offCurve.length - 1] ^= 1;
        return List.of(
                rsa(modulus.shiftRight(1).setBit(0), f4),
                rsa(modulus.setBit(8192), f4),
                rsa(modulus.clearBit(0), f4),
                rsa(modulus, BigInteger.ONE),
                rsa(modulus, f4.clearBit(0)),
                rsa(modulus, f4.setBit(64)),
                offCurve,
                newKey("EC", new ECGenParameterSpec("secp521r1")).getPublic().getEncoded(),
                newKey("Ed25519", NamedParameterSpec.ED25519).getPublic().getEncoded());
    }

    @ParameterizedTest
    @MethodSource("vectors")
    void bothGiveEachVectorItsVerdictOrReason(String name) throws IOException {
        String receipt = Files.readString(VECTORS.resolve("receipts/" + name + ".json"));
        String policy = Files.readString(VECTORS.resolve("policy.json"));

        assertThat(Vectors.judge(Verifier.of(Policy.parse(policy)), receipt))
                .isEqualTo(TestData.json(VECTORS.resolve("expected.json"))
                        .get(name)
                        .text());
        SporfJs.assertAgrees(receipt, policy);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("keysThatMayNotSign")
    void bothRefuseAPolicyWithAWeakOrForeignKey(byte[] key) {
        ReceiptBuilder receipt = receipt(key, Host.entry("/usr/bin/service"));

        assertThatThrownBy(receipt.site::policy).hasMessageContainingAll("signers[0].publicKey", "the signer's key");
        SporfJs.assertAgrees(receipt.build(), receipt.site.policyJson());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sealed      | "signers": [], "releases": {}
            sealed      | "signers": [{"name": "", "publicKey": "@"}, {"name": "", "publicKey": "@"}]
            sealed      | "signers": [{"name": "a", "publicKey": "-----BEGIN PUBLIC KEY----- @ -----END PUBLIC KEY-----"}]
            sealed      | "releases": {"": {}, "__proto__": {"/a": []}}
            PolicyError | "signers": {}
            PolicyError | "signers": ["@"]
            PolicyError | "signers": [{"publicKey": "@"}]
            PolicyError | "signers": [{"name": 1, "publicKey": "@"}]
            PolicyError | "signers": [{"name": "a"}]
            PolicyError | "signers": [{"name": "a", "publicKey": "@", "paths": []}]
            PolicyError | "releases": []
            PolicyError | "releases": {"1": null}
            PolicyError | "releases": {"1": {}, "1": {}}
            PolicyError | "releases": {"1": {"/a": "md5:00"}}
            PolicyError | "releases": {"1": {"/a": ["sha256:00"]}}
            """)
    void bothReadTheFieldsAlike(String verdict, String fields) {
        String key = Bytes.of(KEYS.get(0).getPublic().getEncoded()).base64();
        ReceiptBuilder receipt = new ReceiptBuilder();
        receipt.site.imaBaseline.put("here", 0);
        String policy = receipt.site.policyJson().replaceFirst("\"here\": ?0", fields.replace("@", key));

        assertThat(SporfJs.assertAgrees(receipt.build(), policy)).contains("\"" + verdict + "\"");
    }

    @Property(seed = "186", tries = 30)
    void whatTheJdkSignsIsAllowed(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        KeyPair key = KEYS.get(random.nextInt(KEYS.size()));
        LogEntry entry = signed("/bin/" + seed, key, 256 + 128 * random.nextInt(3));

        receipt(key.getPublic().getEncoded(), entry).assertSealed();
    }

    @Property(seed = "8017")
    void aChangedBitOutsideTheKeyIdIsRefused(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        KeyPair key = KEYS.get(random.nextInt(KEYS.size()));
        LogEntry entry = signed("/bin/a", key, 256);
        byte[] field = fieldOf(entry);
        int at = random.nextInt(random.nextBoolean() ? 12 : field.length - 4);
        field[at < 3 ? at : at + 4] ^= (byte) (1 << random.nextInt(8));

        receipt(key.getPublic().getEncoded(), withField(entry, field))
                .assertRejected(Reason.MEASUREMENT_NOT_ALLOWED, "/bin/a");
    }

    @Property(seed = "5480", tries = 150)
    void bothAgreeOnAChangedKey(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] key = KEYS.get(random.nextInt(KEYS.size())).getPublic().getEncoded();
        key[Math.floorMod(random.nextInt(42) - 6, key.length)] ^= (byte) (1 << random.nextInt(8));
        ReceiptBuilder receipt = receipt(key, Host.entry("/usr/bin/service"));

        SporfJs.assertAgrees(receipt.build(), receipt.site.policyJson());
    }

    private static ReceiptBuilder receipt(byte[] signerKey, LogEntry entry) {
        ReceiptBuilder receipt = new ReceiptBuilder();
        receipt.site.imaBaseline.put("signers", List.of(signer(signerKey)));
        receipt.site.web.ima.add(entry);
        return receipt;
    }

    private static byte[] rsa(BigInteger modulus, BigInteger exponent) throws IOException {
        AlgorithmIdentifier rsa = new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE);
        return new SubjectPublicKeyInfo(rsa, new RSAPublicKey(modulus, exponent)).getEncoded();
    }
}
