package dev.sporf.verifier.internal.confidential;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.internal.enrolment.ConfidentialVmCheck;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.function.Consumer;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1UTCTime;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.util.BigIntegers;

/** Stands in for AMD and one of its chips, to sign what no real report says. Its certificates never expire. */
public final class ChipMaker {
    private static final String AMD = "1.3.6.1.4.1.3704.1.";
    private static final byte[] TCB = {4, 1, 0, 0, 0, 0, 24, (byte) 219};

    private final KeyPair authority = newKey();
    private final KeyPair chip = newKey();
    private final Path directory;

    public ChipMaker(Path directory) throws GeneralSecurityException {
        this.directory = directory;
    }

    public Path root() throws IOException, GeneralSecurityException {
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
        return certify("CN=ARK", authority, extensions);
    }

    /** The certificate that fits an unchanged {@link #report}. */
    public Path vcek() throws IOException, GeneralSecurityException {
        return vcek(chipId(64), Map.of("3.1", 4, "3.2", 1, "3.3", 24, "3.8", 219));
    }

    /** One with these levels, by the ends of their object identifiers. */
    public Path vcek(byte[] chipId, Map<String, Integer> levels) throws IOException, GeneralSecurityException {
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(new ASN1ObjectIdentifier(AMD + "4"), false, chipId);
        for (Map.Entry<String, Integer> level : levels.entrySet()) {
            extensions.addExtension(
                    new ASN1ObjectIdentifier(AMD + level.getKey()), false, new ASN1Integer(level.getValue()));
        }
        return certify("CN=VCEK", chip, extensions);
    }

    public static byte[] chipId(int length) {
        byte[] id = new byte[length];
        Arrays.fill(id, (byte) 0xC1);
        return id;
    }

    /** Claims for two RSA keys, each a SubjectPublicKeyInfo. */
    public static String claims(Bytes attestationKey, Bytes endorsementKey) throws GeneralSecurityException {
        return "{\"keys\":[" + jwk("HCLAkPub", attestationKey) + "," + jwk("HCLEkPub", endorsementKey) + "]}";
    }

    /** A report as Azure stores it. The change is made to the SEV-SNP report before that is signed. */
    public byte[] report(String claims, Consumer<ByteBuffer> change) throws GeneralSecurityException {
        byte[] json = claims.getBytes(UTF_8);
        byte[] hardware = new byte[0x4A0];
        ByteBuffer snp = littleEndian(hardware)
                .putInt(0, 2)
                .putLong(0x08, 0x3001F)
                .putInt(0x34, 1)
                .put(0x50, Sha256.of(json).bytes())
                .put(0xE0, ConfidentialVmCheck.AZURE_PARAVISOR.toArray())
                .put(0x180, TCB)
                .put(0x1A0, chipId(64))
                .put(0x1F0, TCB);
        change.accept(snp);
        byte[] signature = sign("SHA384withECDSAinP1363Format", chip, Arrays.copyOf(hardware, 0x2A0));
        for (int i = 0; i < 48; i++) {
            snp.put(0x2A0 + i, signature[47 - i]).put(0x2E8 + i, signature[95 - i]);
        }
        return littleEndian(new byte[1236 + json.length])
                .put(0, "HCLA".getBytes(US_ASCII))
                .put(32, hardware)
                .putInt(1220, 1)
                .putInt(1224, 2)
                .putInt(1228, 1)
                .putInt(1232, json.length)
                .put(1236, json)
                .array();
    }

    private Path certify(String name, KeyPair subject, ExtensionsGenerator extensions)
            throws IOException, GeneralSecurityException {
        AlgorithmIdentifier algorithm = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA384);
        V3TBSCertificateGenerator fields = new V3TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(0));
        fields.setSignature(algorithm);
        fields.setIssuer(new X500Name("CN=ARK"));
        fields.setSubject(new X500Name(name));
        fields.setStartDate(new Time(new ASN1UTCTime("200101000000Z")));
        fields.setEndDate(new Time(new ASN1GeneralizedTime("99991231235959Z")));
        fields.setSubjectPublicKeyInfo(
                SubjectPublicKeyInfo.getInstance(subject.getPublic().getEncoded()));
        fields.setExtensions(extensions.generate());
        TBSCertificate signed = fields.generateTBSCertificate();
        DERBitString signature = new DERBitString(sign("SHA384withECDSA", authority, signed.getEncoded()));
        return Files.write(
                Files.createTempFile(directory, "certificate", ".der"),
                new DERSequence(new ASN1Encodable[] {signed, algorithm, signature}).getEncoded());
    }

    private static String jwk(String id, Bytes spki) throws GeneralSecurityException {
        RSAPublicKey key =
                (RSAPublicKey) KeyFactory.getInstance("RSA").generatePublic(new X509EncodedKeySpec(spki.toArray()));
        String modulus = Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(BigIntegers.asUnsignedByteArray(key.getModulus()));
        return "{\"kid\":\"" + id + "\",\"kty\":\"RSA\",\"e\":\"AQAB\",\"n\":\"" + modulus + "\"}";
    }

    private static byte[] sign(String algorithm, KeyPair key, byte[] message) throws GeneralSecurityException {
        Signature signer = Signature.getInstance(algorithm);
        signer.initSign(key.getPrivate());
        signer.update(message);
        return signer.sign();
    }

    private static KeyPair newKey() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(384);
        return generator.generateKeyPair();
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
