package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.Signatory;
import dev.sporf.internal.epoch.Signed;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.http.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The second signature of a response, over its cookies and the application's other fields. */
final class FieldsSigner {
    /** No key is reserved for it, so under the paper's schemes it may have to wait for one. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private FieldsSigner() {}

    /** Adds it if the client asked. Call it last: a field that is set later is not covered. */
    static void addIfAsked(Signatory signer, ClientRequest client, HttpServletResponse response, Signed first) {
        RequestBinding binding = client.fieldsBinding();
        if (binding == null) {
            return;
        }
        response.setHeader(SignedFields.UNBOUND, binding.unbound());
        SignatureBase base = SignatureBase.boundTo(first, client);
        response.getHeaderNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(SignedFields::isCovered)
                .distinct()
                .toList()
                .forEach(name -> cover(base, response, name));
        Signed signed = signer.sign(base.lines(), base.components(), Tag.FIELDS, Reservation.NONE, PATIENCE);
        if (signed == null) {
            // The verifier that asked rejects the response.
            Delivery.logUnsignable(client, "no key was live for the signature of its fields");
            return;
        }
        response.addHeader(Protocol.SIGNATURE_INPUT, SignedFields.LABEL + "=" + signed.parameters());
        response.addHeader(Protocol.SIGNATURE, SignedFields.LABEL + "=:" + signed.signatureBase64() + ":");
        response.setHeader(SignedFields.LEAF, Long.toString(signed.leaf()));
    }

    private static void cover(SignatureBase base, HttpServletResponse response, String name) {
        List<String> lines = FieldValues.settleLines(response, name);
        if (lines.isEmpty()) {
            return;
        }
        if (name.equals(SignedFields.SET_COOKIE)) {
            // A cookie may hold a comma, so only RFC 9421's bs keeps the lines apart.
            base.cover(
                    "\"" + name + "\";bs",
                    lines.stream().map(FieldsSigner::asByteSequence).collect(Collectors.joining(", ")));
        } else {
            base.cover("\"" + name + "\"", String.join(", ", lines));
        }
    }

    private static String asByteSequence(String line) {
        return ":" + Base64.getEncoder().encodeToString(line.getBytes(ISO_8859_1)) + ":";
    }
}
