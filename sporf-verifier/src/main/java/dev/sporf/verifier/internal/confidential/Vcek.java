package dev.sporf.verifier.internal.confidential;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.verifier.internal.confidential.Tcb.Part;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import org.bouncycastle.asn1.ASN1OctetString;

/** AMD's certificate for a versioned chip endorsement key: the one with which one chip signs under one TCB. */
public record Vcek(X509Certificate certificate) {
    private static final String AMD = "1.3.6.1.4.1.3704.1.";
    private static final byte INTEGER = 2;

    public boolean isForChip(Bytes id) {
        return extensionIs("4", id.toArray());
    }

    public boolean isFor(Tcb tcb) {
        return tcb.levels().entrySet().stream()
                .allMatch(level -> extensionIs(arc(level.getKey()), derInteger(level.getValue())));
    }

    private boolean extensionIs(String arc, byte[] expected) {
        byte[] wrapped = certificate.getExtensionValue(AMD + arc);
        return wrapped != null
                && Arrays.equals(ASN1OctetString.getInstance(wrapped).getOctets(), expected);
    }

    private static String arc(Part part) {
        return switch (part) {
            case BOOTLOADER -> "3.1";
            case TEE -> "3.2";
            case SNP -> "3.3";
            case MICROCODE -> "3.8";
            case FMC -> "3.9";
        };
    }

    // DER has one spelling for a number, so comparing needs no parser.
    private static byte[] derInteger(int level) {
        byte[] content = BigInteger.valueOf(level).toByteArray();
        return new Encoder()
                .raw(new byte[] {INTEGER, (byte) content.length})
                .raw(content)
                .toArray();
    }
}
