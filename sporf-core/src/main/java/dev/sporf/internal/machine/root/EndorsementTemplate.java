package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.wire.Encoder;
import java.util.HexFormat;
import tss.tpm.TPMT_PUBLIC;

/**
 * The templates L-1, L-2 and H-3 of the TCG's EK Credential Profile, from which a TPM derives the keys that its maker
 * has certified.
 */
enum EndorsementTemplate {
    RSA_2048("RSA 2048", 0x01C00002),
    P256("ECC P-256", 0x01C0000A),
    P384("ECC P-384", 0x01C00016);

    private static final int RSA = 0x0001;
    private static final int AES = 0x0006;
    private static final int SHA256 = 0x000B;
    private static final int SHA384 = 0x000C;
    private static final int NULL = 0x0010;
    private static final int ECC = 0x0023;
    private static final int CFB = 0x0043;
    private static final int NIST_P256 = 0x0003;
    private static final int NIST_P384 = 0x0004;

    /** fixedTPM, fixedParent, sensitiveDataOrigin, adminWithPolicy, restricted and decrypt. */
    private static final int ATTRIBUTES = 0x000300B2;

    private static final int USER_WITH_AUTH = 0x40;

    /** The profile's PolicyA: TPM2_PolicySecret with the endorsement hierarchy. */
    private static final String POLICY_A = "837197674484b3f81a90cc8d46a5d724fd52d76e06520b64f2a1da1b331469aa";

    /** Its PolicyB, in SHA-384. */
    private static final String POLICY_B =
            "b26e7d28d11a50bc53d882bcf5fd3a1a074148bb35d3b4e4cb1c0ad9bde419cacb47ba09699646150f9fc000f3f80e12";

    private final String description;
    private final int certificateIndex;

    EndorsementTemplate(String description, int certificateIndex) {
        this.description = description;
        this.certificateIndex = certificateIndex;
    }

    /** Where in NV memory the key's certificate is. */
    int certificateIndex() {
        return certificateIndex;
    }

    /** A key of the low range is used through PolicyA, one of the high range with its empty password. */
    boolean isLowRange() {
        return this != P384;
    }

    TPMT_PUBLIC template() {
        Encoder area = switch (this) {
            case RSA_2048 -> zeros(lowRange(RSA).u16(2048).u32(0), 256);
            case P256 -> zeros(zeros(lowRange(ECC).u16(NIST_P256).u16(NULL), 32), 32);
            case P384 -> zeros(zeros(highRange(ECC).u16(NIST_P384).u16(NULL), 0), 0);
        };
        return TPMT_PUBLIC.fromBytes(area.toArray());
    }

    private static Encoder lowRange(int type) {
        return upToScheme(type, SHA256, ATTRIBUTES, POLICY_A, 128);
    }

    private static Encoder highRange(int type) {
        return upToScheme(type, SHA384, ATTRIBUTES | USER_WITH_AUTH, POLICY_B, 256);
    }

    private static Encoder upToScheme(int type, int nameAlgorithm, int attributes, String policy, int aesBits) {
        byte[] digest = HexFormat.of().parseHex(policy);
        Encoder area = new Encoder().u16(type).u16(nameAlgorithm).u32(attributes);
        return area.u16(digest.length)
                .raw(digest)
                .u16(AES)
                .u16(aesBits)
                .u16(CFB)
                .u16(NULL);
    }

    private static Encoder zeros(Encoder area, int count) {
        return area.u16(count).raw(new byte[count]);
    }

    @Override
    public String toString() {
        return description;
    }
}
