package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.http.Protocol;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields that signing adds to a response. */
final class ResponseFields {
    /** What only Sporf may say. A gateway that copies a back end's fields would otherwise pass them off as its own. */
    private static final Set<String> RESERVED =
            Set.of("sporf-subject", "sporf-unbound", "sporf-bind", "sporf-bind-salt", "unencoded-digest");

    private static final String TRANSFER_ENCODING = "Transfer-Encoding";
    private static final Pattern FRAMING_ONLY = Pattern.compile("(?i)(?:chunked|identity|[\\s,])*+");

    private ResponseFields() {}

    static boolean mayHaveContent(int status) {
        return status != 204 && status != 205;
    }

    /** The container frames the body. Tomcat would send a handler's word for it beside its own. */
    static void dropFraming(HttpServletResponse response) {
        if (response.containsHeader(TRANSFER_ENCODING)) {
            FieldValues.remove(response, TRANSFER_ENCODING::equalsIgnoreCase);
        }
    }

    /** Whether the handler says that it has coded the body for one hop, which no client would hash as it was given. */
    static boolean hasTransferCoding(HttpServletResponse response) {
        return response.containsHeader(TRANSFER_ENCODING)
                && !response.getHeaders(TRANSFER_ENCODING).stream().allMatch(FRAMING_ONLY.asMatchPredicate());
    }

    /** Sets what must be final before the signature base is made. */
    static void prepare(HttpServletResponse response, ClientRequest client, @Nullable String subject) {
        if (!mayHaveContent(response.getStatus())) {
            // Containers differ on whether they send it with these statuses.
            response.setContentType(null);
        }
        dropFraming(response);
        FieldValues.remove(response, RESERVED::contains);
        Caching.varyOnNonce(response);
        RequestBinding binding = client.binding();
        if (binding != null) {
            Caching.forbid(response);
            response.setHeader(Binding.UNBOUND, binding.unbound());
            ResponseBinding.addIfAsked(client, response);
        }
        // A shared cache would show one user's name to all the others.
        if (subject != null && (binding != null || !Caching.mayBeShared(response, client))) {
            response.setHeader(Protocol.SUBJECT, PercentEncoding.encode(subject));
        }
    }

    static void addSignature(
            HttpServletResponse response, ClientRequest client, @Nullable String digest, Signed signed) {
        if (digest != null) {
            response.setHeader(Protocol.UNENCODED_DIGEST, digest);
        }
        // Added, not set: the application may have signatures of its own, under other labels.
        response.addHeader(Protocol.SIGNATURE_INPUT, Protocol.LABEL + "=" + signed.parameters());
        response.addHeader(Protocol.SIGNATURE, Protocol.LABEL + "=:" + signed.signatureBase64() + ":");
        String seal = Protocol.RESOURCES + "seals/" + signed.run().hex() + "?leaf=" + signed.leaf();
        response.setHeader(Protocol.ATTEST_URL, client.contextPath() + seal);
    }
}
