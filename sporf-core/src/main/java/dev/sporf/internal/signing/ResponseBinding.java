package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.SignedFields;
import java.util.LinkedHashSet;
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

    static void addIfAsked(RequestFacts request, ResponseHead head) {
        String nonce = request.nonce();
        if (nonce == null || !(nonce.startsWith(ASKS_FOR_ALL) || nonce.startsWith(ASKS_FROM_ELSEWHERE))) {
            return;
        }
        Predicate<String> isReadable = nonce.startsWith(ASKS_FOR_ALL) ? name -> true : readableElsewhere(head);
        Set<String> names = new LinkedHashSet<>();
        for (String spelt : head.names()) {
            String name = spelt.toLowerCase(Locale.ROOT);
            if (names.size() < Binding.MAX_FIELDS && isApplications(name) && isReadable.test(name)) {
                names.add(name);
            }
        }
        if (!names.isEmpty()) {
            String salt = Nonces.next();
            Binding binding = Binding.of(names, name -> FieldText.settleLines(head, name), salt);
            head.set(Binding.FIELD, binding.serialize());
            head.set(Binding.SALT, salt);
        }
    }

    /** Which of the application's fields a page of another origin can read, by their lower-case names. */
    private static Predicate<String> readableElsewhere(ResponseHead head) {
        String exposed = String.join(",", head.lines("Access-Control-Expose-Headers"));
        List<String> names = List.of(exposed.toLowerCase(Locale.ROOT).strip().split("\\s*,\\s*"));
        // With credentials, a browser takes the star for a name.
        boolean all = names.contains("*") && !"true".equals(head.firstLine("Access-Control-Allow-Credentials"));
        return name -> all || name.equals("last-modified") || names.contains(name);
    }

    private static boolean isApplications(String name) {
        return VALIDATORS.contains(name)
                || (!SignedFields.GUARDED.contains(name)
                        && !FOR_THE_BROWSER.contains(name)
                        && SignedFields.isCovered(name)
                        && !name.startsWith("access-control-")
                        && !FieldKinds.isExempt(name));
    }
}
