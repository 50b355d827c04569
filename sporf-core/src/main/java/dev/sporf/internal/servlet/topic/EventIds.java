package dev.sporf.internal.servlet.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;

/**
 * One topic's event ids: a tag under the topic's own key, and the block's number. An id opens the backlog from its block
 * on, so only those who were sent that block may know it. Not thread-safe.
 */
final class EventIds {
    private static final String HMAC = "HmacSHA256";
    private static final int TAG_LENGTH = 16;
    private static final Pattern FORM = Pattern.compile("[0-9a-f]{" + 2 * TAG_LENGTH + "}-([0-9]{1,15})");

    private final Mac mac;

    EventIds() {
        try {
            mac = Mac.getInstance(HMAC);
            mac.init(KeyGenerator.getInstance(HMAC).generateKey());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + HMAC, e);
        }
    }

    String of(long seq) {
        byte[] tag = mac.doFinal(Long.toString(seq).getBytes(UTF_8));
        return HexFormat.of().formatHex(tag, 0, TAG_LENGTH) + "-" + seq;
    }

    /** Empty unless this very id was given. */
    OptionalLong seqOf(String id) {
        Matcher parts = FORM.matcher(id);
        if (!parts.matches()) {
            return OptionalLong.empty();
        }
        long seq = Long.parseLong(parts.group(1));
        boolean given = MessageDigest.isEqual(of(seq).getBytes(UTF_8), id.getBytes(UTF_8));
        return given ? OptionalLong.of(seq) : OptionalLong.empty();
    }
}
