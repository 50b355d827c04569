package dev.sporf.internal.machine.root;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The endorsement hierarchy's password, spelt as for tpm2-tools. It is no setting: the kernel would publish the digest
 * of a file that this process read it from, and every user can read a command line.
 */
final class EndorsementPassword {
    static final String VARIABLE = "SPORF_ENDORSEMENT_PASSWORD";
    private static final String HEX = "hex:";
    private static final int MAX_BYTES = 64;

    private final String text;

    EndorsementPassword(@Nullable String text) {
        this.text = text == null ? "" : text;
    }

    static EndorsementPassword ofThisProcess() {
        return new EndorsementPassword(System.getenv(VARIABLE));
    }

    byte[] bytes() throws TpmRefusal {
        boolean hex = text.startsWith(HEX);
        if (hex && !text.matches(HEX + "(?:\\p{XDigit}{2})*+")) {
            throw unusable("is not pairs of hex digits after " + HEX);
        }
        byte[] bytes = hex
                ? HexFormat.of().parseHex(text.substring(HEX.length()))
                : text.replaceFirst("^str:", "").getBytes(UTF_8);
        if (bytes.length > MAX_BYTES) {
            throw unusable("is longer than any TPM's password");
        }
        return bytes;
    }

    private static TpmRefusal unusable(String problem) {
        return new TpmRefusal(VARIABLE + " " + problem, "Give it as it was given to tpm2_changeauth.");
    }
}
