package dev.sporf.internal.protocol.http;

import java.security.SecureRandom;
import java.util.Base64;

/** Nonces and salts, which have one form. */
public final class Nonces {
    /** For messages. */
    public static final String FORM = "16 to 64 characters of base64url";

    private static final int MIN_LENGTH = 16;
    private static final int MAX_LENGTH = 64;
    private static final int RANDOM_BYTES = 18;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Nonces() {}

    public static String next() {
        byte[] random = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(random);
        return Base64.getUrlEncoder().encodeToString(random);
    }

    public static boolean isValid(String nonce) {
        boolean isValid = nonce.length() >= MIN_LENGTH && nonce.length() <= MAX_LENGTH;
        for (int i = 0; isValid && i < nonce.length(); i++) {
            isValid = isBase64Url(nonce.charAt(i));
        }
        return isValid;
    }

    private static boolean isBase64Url(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
    }
}
