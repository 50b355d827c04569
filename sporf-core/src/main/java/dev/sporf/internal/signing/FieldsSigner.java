package dev.sporf.internal.signing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.epoch.Reservation;
import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.http.Tag;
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
    static void addIfAsked(Signer signer, RequestFacts request, ResponseHead head, SignedResponse first) {
        RequestBinding binding = request.fieldsBinding();
        if (binding == null) {
            return;
        }
        head.set(SignedFields.UNBOUND, binding.unbound());
        SignatureBase base = SignatureBase.boundTo(first, request);
        head.names().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(SignedFields::isCovered)
                .distinct()
                .toList()
                .forEach(name -> cover(base, head, name));
        SignedResponse signed = signer.sign(base.lines(), base.components(), Tag.FIELDS, Reservation.NONE, PATIENCE);
        if (signed == null) {
            // The verifier that asked rejects the response.
            FailurePolicy.logUnsignable(request, "no key was live for the signature of its fields");
            return;
        }
        ResponseFields.addSignature(head, SignedFields.LABEL, signed);
        head.set(SignedFields.LEAF, Long.toString(signed.leaf()));
    }

    private static void cover(SignatureBase base, ResponseHead head, String name) {
        List<String> lines = FieldText.settleLines(head, name);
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
