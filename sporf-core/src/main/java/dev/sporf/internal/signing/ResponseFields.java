package dev.sporf.internal.signing;

import dev.sporf.internal.epoch.SignedResponse;
import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.source.SourceList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields that signing takes from a response, and those that it adds. */
public final class ResponseFields {
    /** What only Sporf may say. A gateway that copies a back end's fields would otherwise pass them off as its own. */
    private static final List<String> RESERVED = List.of(
            "sporf-subject", "sporf-unbound", "sporf-bind", "sporf-bind-salt", "sporf-sources", "unencoded-digest");

    /** The container frames the body. Tomcat would send a handler's word for it beside its own. */
    private static final String TRANSFER_ENCODING = "transfer-encoding";

    private static final Pattern FRAMING_ONLY = Pattern.compile("(?i)(?:chunked|identity|[\\s,])*+");

    private ResponseFields() {}

    public static boolean mayHaveContent(int status) {
        return status != 204 && status != 205;
    }

    /** Returns true if the handler said that it had coded the body for one hop, which no client would hash as given. */
    public static boolean dropTransferEncoding(ResponseHead head) {
        if (head.firstLine(TRANSFER_ENCODING) == null) {
            return false;
        }
        boolean isCoded = !head.lines(TRANSFER_ENCODING).stream().allMatch(FRAMING_ONLY.asMatchPredicate());
        head.remove(TRANSFER_ENCODING::equalsIgnoreCase);
        return isCoded;
    }

    /** Sets what must be final before the signature base is made. */
    static void prepare(ResponseHead head, RequestFacts request, @Nullable String subject, @Nullable String sources) {
        if (!mayHaveContent(head.status())) {
            head.dropContentType(); // Containers differ on whether they send it with these statuses.
        }
        RequestBinding binding = request.binding();
        head.remove(binding == null ? ResponseFields::isUnwanted : ResponseFields::isUnwantedWithNonce);
        Caching.varyOnNonce(head);
        if (binding != null) {
            Caching.forbid(head);
            head.set(Binding.UNBOUND, binding.unbound());
            ResponseBinding.addIfAsked(request, head);
        }
        if (sources != null) {
            head.set(SourceList.FIELD, sources);
        }
        // A shared cache would show one user's name to all the others.
        if (subject != null && (binding != null || !Caching.mayBeShared(head, request))) {
            head.set(Protocol.SUBJECT, PercentEncoding.encode(subject));
        }
    }

    /** Added, not set: the application may have signatures of its own, under other labels. */
    static void addSignature(ResponseHead head, String label, SignedResponse signed) {
        head.addOwn(Protocol.SIGNATURE_INPUT, label + "=" + signed.parameters());
        head.addOwn(Protocol.SIGNATURE, label + "=:" + signed.signatureBase64() + ":");
    }

    private static boolean isUnwanted(String name) {
        return FieldText.isAmong(name, RESERVED) || name.equalsIgnoreCase(TRANSFER_ENCODING);
    }

    private static boolean isUnwantedWithNonce(String name) {
        return isUnwanted(name) || Caching.outranksCacheControl(name);
    }
}
