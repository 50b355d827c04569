package dev.sporf.verifier.internal.confidential;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;

/**
 * What Azure's paravisor, the host compatibility layer, keeps in its vTPM: a hardware report, and claims that it may
 * bind. Nothing signs the headers between them, so they only say where to look.
 */
public final class HclReport {
    private static final int MAGIC = 0x414C4348; // "HCLA"
    private static final int HARDWARE_REPORT = 32;
    private static final int CLAIMS_VERSION = 1220;
    private static final int HARDWARE_TYPE = 1224;
    private static final int HASH_TYPE = 1228;
    private static final int CLAIMS_LENGTH = 1232;
    private static final int CLAIMS = 1236;

    private static final int SEV_SNP = 2;
    private static final int TDX = 4;
    private static final int SHA256 = 1;

    private final SnpReport hardware;
    private final byte[] claims;

    private HclReport(SnpReport hardware, byte[] claims) {
        this.hardware = hardware;
        this.claims = claims;
    }

    /** Ignores the padding after the claims. */
    public static HclReport parse(Bytes encoded) {
        byte[] all = encoded.toArray();
        ByteBuffer header = ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN);
        if (all.length < Integer.BYTES || header.getInt(0) != MAGIC) {
            throw new MalformedException("the report does not start with HCLA, as the one in Azure's vTPM does."
                    + " A bare SEV-SNP report or TDX quote names no TPM");
        }
        if (all.length < CLAIMS) {
            throw new MalformedException("the report is cut short, at " + all.length + " bytes");
        }
        int type = header.getInt(HARDWARE_TYPE);
        if (type != SEV_SNP) {
            throw new MalformedException("the report is " + (type == TDX ? "Intel TDX's" : "of the type " + type)
                    + ", and only AMD SEV-SNP is supported");
        }
        if (header.getInt(CLAIMS_VERSION) != 1 || header.getInt(HASH_TYPE) != SHA256) {
            throw new MalformedException("the report's claims are not of version 1, hashed with SHA-256");
        }
        if (Integer.compareUnsigned(header.getInt(CLAIMS_LENGTH), all.length - CLAIMS) > 0) {
            throw new MalformedException("the report's claims are cut short");
        }
        return new HclReport(
                new SnpReport(Arrays.copyOfRange(all, HARDWARE_REPORT, HARDWARE_REPORT + SnpReport.BYTES)),
                Arrays.copyOfRange(all, CLAIMS, CLAIMS + header.getInt(CLAIMS_LENGTH)));
    }

    public SnpReport hardware() {
        return hardware;
    }

    /** Empty unless the hardware report holds their digest. */
    public Optional<VmClaims> boundClaims() {
        return hardware.hasReportData(Sha256.of(claims).bytes())
                ? Optional.of(VmClaims.parse(claims))
                : Optional.empty();
    }
}
