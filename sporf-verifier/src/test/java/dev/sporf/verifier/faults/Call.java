package dev.sporf.verifier.faults;

import java.net.http.HttpHeaders;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One request of the load, and what became of it.
 *
 * @param provisional whether the response passed before its seal was asked for
 * @param detail the body of a sealed response, or else what went wrong
 */
record Call(
        long id,
        Instant sent,
        Instant ended,
        Optional<Signature> signature,
        boolean provisional,
        Fate fate,
        String detail) {
    enum Fate {
        SEALED,
        /** A 503 which says that the request was not carried out. */
        REFUSED,
        UNAVAILABLE,
        REJECTED,
        UNANSWERED
    }

    /** @param r names the one-time key */
    record Signature(String r, String run, String keyId, Instant created) {
        private static final Pattern INPUT = Pattern.compile("created=(\\d+);keyid=\"((\\w+)\\.\\d+)\"");

        static Optional<Signature> of(HttpHeaders headers) {
            Matcher input = INPUT.matcher(headers.firstValue("Signature-Input").orElse(""));
            if (!input.find()) {
                return Optional.empty();
            }
            String value = headers.firstValue("Signature").orElseThrow().replaceAll("^sporf=:|:$", "");
            String r = HexFormat.of().formatHex(Base64.getDecoder().decode(value), 0, 32);
            Instant created = Instant.ofEpochSecond(Long.parseLong(input.group(1)));
            return Optional.of(new Signature(r, input.group(3), input.group(2), created));
        }
    }

    String run() {
        return signature.orElseThrow().run();
    }
}
