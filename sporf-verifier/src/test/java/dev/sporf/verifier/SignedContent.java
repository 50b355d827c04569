package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Json;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** All that a caller may rely on in a receipt that passed. */
record SignedContent(
        String method,
        String url,
        Map<String, String> requestFields,
        int status,
        Map<String, String> fields,
        Bytes body,
        String machine) {

    private static final Verifier VERIFIER = Verifier.of(Vectors.policy());

    /** Not the verifier's own parser, whose mistakes would then go unseen. */
    private static final Pattern URL = Pattern.compile("(?is)https?://([^/?#]*?)(?::0*(?:443|80)?)?([/?][^#]*)?(#.*)?");

    private static final Set<SignedContent> OF_VECTORS = Vectors.expected().entrySet().stream()
            .filter(vector -> Set.of("sealed", "provisional").contains(vector.getValue()))
            .map(vector ->
                    of(Vectors.text("receipts/" + vector.getKey() + ".json")).orElseThrow())
            .collect(Collectors.toSet());

    /** Says whether the receipt passes under the vectors' policy. If it does, a good vector must say the same. */
    static boolean assertSignedIfItPasses(String receipt) {
        Optional<SignedContent> content = of(receipt);
        content.ifPresent(passed -> assertThat(passed).as(receipt).isIn(OF_VECTORS));
        return content.isPresent();
    }

    private static Optional<SignedContent> of(String receipt) {
        try {
            VerifiedResponse response = VERIFIER.verify(Receipt.parse(receipt), State.PROVISIONAL);
            return Optional.of(new SignedContent(
                    Json.parse(receipt).get("request").get("method").text(),
                    signedPartOf(response.url()),
                    response.requestFields(),
                    response.status(),
                    response.fields(),
                    Bytes.of(response.body()),
                    response.machine()));
        } catch (VerificationException e) {
            assertThat(e.getMessage()).doesNotContainPattern("\\p{Cntrl}");
            return Optional.empty();
        }
    }

    /** A signature leaves out the scheme, a default port, the host's case and the fragment. */
    private static String signedPartOf(String url) {
        Matcher parts = URL.matcher(url);
        assertThat(parts.matches()).as(url).isTrue();
        return parts.group(1).toLowerCase(Locale.ROOT)
                + Optional.ofNullable(parts.group(2)).orElse("/").replaceFirst("^([^?]*)\\?$", "$1");
    }
}
