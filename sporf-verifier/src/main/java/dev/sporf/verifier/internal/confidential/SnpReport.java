package dev.sporf.verifier.internal.confidential;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.confidential.Tcb.Part;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** The ATTESTATION_REPORT of AMD's SEV-SNP firmware ABI, as a chip's own key signs it. */
public final class SnpReport {
    public static final int DIGEST_BYTES = 48;

    static final int BYTES = 0x4A0;

    private static final int VERSION = 0x00;
    private static final int POLICY = 0x08;
    private static final int VMPL = 0x30;
    private static final int ALGORITHM = 0x34;
    private static final int FLAGS = 0x48;
    private static final int REPORT_DATA = 0x50;
    private static final int MEASUREMENT = 0x90;
    private static final int ID_KEY_DIGEST = 0xE0;
    private static final int REPORTED_TCB = 0x180;
    private static final int CPU_FAMILY = 0x188;
    private static final int CHIP_ID = 0x1A0;
    private static final int LAUNCH_TCB = 0x1F0;
    private static final int R = 0x2A0;
    private static final int S = 0x2E8;

    private static final int OLDEST_VERSION = 2;
    private static final int NEWEST_VERSION = 5;
    private static final int ECDSA_P384_SHA384 = 1;
    private static final int SCALAR_BYTES = 48;
    private static final int SIGNING_KEY_BITS = 0b11100;
    private static final long MIGRATION_AGENT = 1 << 18;
    private static final long DEBUG = 1 << 19;

    private final ByteBuffer bytes;
    private final Family family;

    /** What differs between processors: how much of its field a chip's id fills, and where a TCB has its parts. */
    @SuppressWarnings("ImmutableEnumChecker") // The maps are immutable.
    private enum Family {
        MILAN_AND_GENOA(64, Map.of(Part.BOOTLOADER, 0, Part.TEE, 1, Part.SNP, 6, Part.MICROCODE, 7)),
        TURIN(8, Map.of(Part.FMC, 0, Part.BOOTLOADER, 1, Part.TEE, 2, Part.SNP, 3, Part.MICROCODE, 7));

        final int chipIdBytes;
        final Map<Part, Integer> offsets;

        Family(int chipIdBytes, Map<Part, Integer> offsets) {
            this.chipIdBytes = chipIdBytes;
            this.offsets = offsets;
        }
    }

    /** Takes {@link #BYTES} bytes, and keeps them. */
    SnpReport(byte[] report) {
        bytes = ByteBuffer.wrap(report).order(ByteOrder.LITTLE_ENDIAN);
        int version = bytes.getInt(VERSION);
        if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
            throw new MalformedException("the SEV-SNP report has version " + Integer.toUnsignedString(version)
                    + ", and this verifier reads " + OLDEST_VERSION + " to " + NEWEST_VERSION);
        }
        if (bytes.getInt(ALGORITHM) != ECDSA_P384_SHA384) {
            throw new MalformedException("the SEV-SNP report is not signed with ECDSA P-384");
        }
        if ((bytes.getInt(FLAGS) & SIGNING_KEY_BITS) != 0) {
            throw new MalformedException("the SEV-SNP report is signed by a VLEK or by no key, not by a chip's VCEK");
        }
        if (!isZero(R + SCALAR_BYTES, S) || !isZero(S + SCALAR_BYTES, BYTES)) {
            throw new MalformedException("the SEV-SNP report's signature is not padded with zeros");
        }
        // Version 2 names no family.
        int code = Byte.toUnsignedInt(bytes.get(CPU_FAMILY));
        family = switch (code) {
            case 0, 0x19 -> Family.MILAN_AND_GENOA;
            case 0x1A -> Family.TURIN;
            default -> throw new MalformedException("the SEV-SNP report is from an unknown CPU family, " + code);
        };
    }

    public boolean isSignedBy(PublicKey key) {
        byte[] bigEndian = new byte[2 * SCALAR_BYTES];
        for (int i = 0; i < SCALAR_BYTES; i++) {
            bigEndian[SCALAR_BYTES - 1 - i] = bytes.get(R + i);
            bigEndian[2 * SCALAR_BYTES - 1 - i] = bytes.get(S + i);
        }
        try {
            Signature ecdsa = Signature.getInstance("SHA384withECDSAinP1363Format");
            ecdsa.initVerify(key);
            ecdsa.update(bytes.array(), 0, R);
            return ecdsa.verify(bigEndian);
        } catch (GeneralSecurityException anotherKindOfKey) {
            return false;
        }
    }

    /** Whether the hypervisor may read and write the VM's memory. */
    public boolean allowsDebugging() {
        return (bytes.getLong(POLICY) & DEBUG) != 0;
    }

    /** Whether another VM may export this one's memory. */
    public boolean allowsMigrationAgent() {
        return (bytes.getLong(POLICY) & MIGRATION_AGENT) != 0;
    }

    /** The privilege level that asked for the report. The highest is 0. */
    public long vmpl() {
        return Integer.toUnsignedLong(bytes.getInt(VMPL));
    }

    /** The digest of what the VM was launched with. */
    public Bytes measurement() {
        return field(MEASUREMENT, DIGEST_BYTES);
    }

    /** The digest of the key that signed that measurement, or zeros if none did. */
    public Bytes idKeyDigest() {
        return field(ID_KEY_DIGEST, DIGEST_BYTES);
    }

    public Bytes chipId() {
        return field(CHIP_ID, family.chipIdBytes);
    }

    /** The one that the signing key is derived from. */
    public Tcb tcb() {
        return tcbAt(REPORTED_TCB);
    }

    /** The one under which the VM started, which is older if the firmware was updated beneath it. */
    public Tcb launchTcb() {
        return tcbAt(LAUNCH_TCB);
    }

    /** Whether the data that the VM chose is this digest, padded with zeros. */
    boolean hasReportData(byte[] digest) {
        int length = MEASUREMENT - REPORT_DATA;
        return field(REPORT_DATA, length).equals(Bytes.of(Arrays.copyOf(digest, length)));
    }

    private Tcb tcbAt(int start) {
        Map<Part, Integer> levels = new EnumMap<>(Part.class);
        family.offsets.forEach((part, offset) -> levels.put(part, Byte.toUnsignedInt(bytes.get(start + offset))));
        return new Tcb(levels);
    }

    private boolean isZero(int from, int to) {
        return field(from, to - from).equals(Bytes.of(new byte[to - from]));
    }

    private Bytes field(int start, int length) {
        return Bytes.of(Arrays.copyOfRange(bytes.array(), start, start + length));
    }
}
