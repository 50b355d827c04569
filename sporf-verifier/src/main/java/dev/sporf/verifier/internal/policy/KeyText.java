package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.regex.Pattern;

/** Reads an attestation key as people paste one: PEM, or the base64 inside it. */
public final class KeyText {
    private static final String BEGIN = "-----BEGIN PUBLIC KEY-----";
    private static final String END = "-----END PUBLIC KEY-----";

    private static final Pattern SPACE = Pattern.compile("[\\s\\h]");

    private KeyText() {}

    public static AttestationKey parse(String text) {
        return AttestationKey.parse(decode(text));
    }

    /** The DER of a public key of any kind. */
    public static Bytes decode(String text) {
        String base64 = SPACE.matcher(withoutArmour(text)).replaceAll("");
        if (base64.isEmpty()) {
            throw new MalformedException("the key is empty");
        }
        return Bytes.of(Text.parseBase64(base64));
    }

    private static String withoutArmour(String text) {
        int begin = text.indexOf(BEGIN);
        if (begin < 0) {
            if (text.contains("-----BEGIN ")) {
                throw new MalformedException("expected a PEM block that starts with " + BEGIN);
            }
            return text;
        }
        int end = text.indexOf(END, begin + BEGIN.length());
        if (end < 0) {
            throw new MalformedException("the PEM block is cut short: " + END + " is missing");
        }
        if (text.indexOf(BEGIN, end) >= 0) {
            throw new MalformedException("expected one public key, but there are several");
        }
        return text.substring(begin + BEGIN.length(), end);
    }
}
