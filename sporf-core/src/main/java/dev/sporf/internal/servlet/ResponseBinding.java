package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.SignedFields;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Binds the application's own response fields for a page, which is shown no field that was not verified. */
final class ResponseBinding {
    /** These begin the nonce of a client that asks. The signature covers that, so no hop can have less bound. */
    private static final String ASKS_FOR_ALL = "fields-";

    private static final String ASKS_FROM_ELSEWHERE = "exposed-";

    /** Proxies respell these, so the second signature leaves them out. But a page needs them for If-Match. */
    private static final Set<String> VALIDATORS = Set.of("etag", "last-modified");

    private static final Set<String> FOR_THE_BROWSER = Set.of("strict-transport-security", "x-xss-protection");

    private ResponseBinding() {}

    static void addIfAsked(ClientRequest client, HttpServletResponse response) {
        String nonce = client.nonce();
        if (nonce == null || !(nonce.startsWith(ASKS_FOR_ALL) || nonce.startsWith(ASKS_FROM_ELSEWHERE))) {
            return;
        }
        Predicate<String> isReadable = nonce.startsWith(ASKS_FOR_ALL) ? name -> true : Cors.readableElsewhere(response);
        List<String> names = response.getHeaderNames().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(ResponseBinding::isApplications)
                .filter(isReadable)
                .distinct()
                .limit(Binding.MAX_FIELDS)
                .toList();
        if (!names.isEmpty()) {
            String salt = Nonces.next();
            Binding binding = Binding.of(names, name -> FieldValues.settleLines(response, name), salt);
            response.setHeader(Binding.FIELD, binding.serialize());
            response.setHeader(Binding.SALT, salt);
        }
    }

    private static boolean isApplications(String name) {
        return VALIDATORS.contains(name)
                || (SignedFields.isCovered(name)
                        && !SignedFields.GUARDED.contains(name)
                        && !FOR_THE_BROWSER.contains(name)
                        && !name.startsWith("access-control-")
                        && !FieldKinds.isExempt(name));
    }
}
