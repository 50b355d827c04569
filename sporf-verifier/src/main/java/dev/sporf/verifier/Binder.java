package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.http.SignedFields;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Fields;
import java.net.http.HttpHeaders;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Binds the fields that a caller set to its request, and checks what the server says of them (protocol, section 9).
 *
 * @param exempted by the caller, in lower case
 * @param anySubject whether a response may be for anyone, where the caller names no subject
 */
record Binder(Set<String> exempted, boolean anySubject) {
    /**
     * The fields that bind a request; none if there is nothing to bind.
     *
     * @param set the names of the fields that the caller set
     * @param wire all of the request's fields, as they will be sent
     */
    Map<String, String> bind(String method, Collection<String> set, HttpHeaders wire) {
        String salt = Nonces.next();
        return binding(method, set, wire, salt)
                .map(value -> Map.of(Binding.FIELD, value, Binding.SALT, salt))
                .orElse(Map.of());
    }

    /** The same for a relay, which leaves a page's own binding alone. Its nonce is in no receipt, so it is the salt. */
    Map<String, String> bindRelayed(String method, Collection<String> set, HttpHeaders wire) {
        return binding(method, set, wire, wire.firstValue(SignedFields.NONCE).orElseThrow())
                .map(value -> Map.of(SignedFields.BIND, value))
                .orElse(Map.of());
    }

    /** Steps B1 to B3 and the rest of step 5, once the signature has passed. */
    void check(Exchange exchange, SignedExchange signed) throws RejectedException {
        Set<String> bound = boundBy(signed::coveredRequestField, Binding.FIELD);
        String method = exchange.sent().method();

        // Step B1. A named subject vouches for the credentials.
        Set<String> set = exchange.setByCaller();
        boolean namesSubject = exchange.subject().isPresent();
        for (String name : set) {
            boolean isVouchedFor = namesSubject && FieldKinds.isCredential(name);
            if (!bound.contains(name)
                    && signed.coveredRequestField(name).isEmpty()
                    && !isExempt(name, method)
                    && !isVouchedFor) {
                throw new RejectedException(
                        Reason.NOT_COVERED,
                        "the request's " + Text.printable(name) + " is not bound to the response. Set the fields of"
                                + " Verifier.freshFields last, just before the request is sent");
            }
        }

        // Step B2.
        List<String> unbound = unboundIn(signed::coveredResponseField, Binding.UNBOUND);
        requireNone(unbound.stream()
                .filter(name -> bound.contains(name) || !(exempted.contains(name) || set.contains(name)))
                .toList());

        // Step B3.
        if (signed.isForSomeone() && !namesSubject && !anySubject && !restsOnOwnCredentials(bound, unbound)) {
            throw new RejectedException(
                    Reason.WRONG_SUBJECT,
                    "the response was made for \""
                            + Text.printable(signed.subject().orElse("?")) + "\", on credentials"
                            + " that this client cannot see. Name the user whom you expect (--subject), or accept"
                            + " anyone (--any-subject; anySubject in Java)");
        }
        signed.checkSubject();
    }

    /**
     * Steps F4a and F4b, once the second signature has passed.
     *
     * @param answer the response's fields that it covers
     */
    void checkRelayed(Fields request, Fields answer, boolean coversBinding) throws RejectedException {
        Set<String> bound = boundBy(request::find, SignedFields.BIND);
        if (!coversBinding || !answer.has(SignedFields.UNBOUND)) {
            // Only a server that cannot bind is excused, and only for what every browser sends.
            boolean couldBind = coversBinding || answer.has(SignedFields.UNBOUND);
            Optional<String> loose = bound.stream()
                    .filter(name -> couldBind || !FieldKinds.isCustomary(name))
                    .findFirst();
            if (loose.isPresent()) {
                throw new RejectedException(
                        Reason.NOT_COVERED,
                        "the request's " + Text.printable(loose.get()) + " is not bound to the response. Check that no"
                                + " proxy drops " + SignedFields.BIND
                                + ", and that the server is not older than this client");
            }
        }
        requireNone(unboundIn(answer::find, SignedFields.UNBOUND).stream()
                .filter(name -> bound.contains(name) || !exempted.contains(name))
                .toList());
    }

    private Optional<String> binding(String method, Collection<String> set, HttpHeaders wire, String salt) {
        boolean coversType = wire.firstValue("Content-Digest").isPresent();
        List<String> names = set.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(name -> !isExempt(name, method) && !(coversType && name.equals("content-type")))
                .distinct()
                .toList();
        if (names.size() > Binding.MAX_FIELDS) {
            throw new IllegalArgumentException("A request may have at most " + Binding.MAX_FIELDS + " fields");
        }
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(Binding.of(names, wire::allValues, salt).serialize());
    }

    private static boolean restsOnOwnCredentials(Set<String> bound, List<String> unbound) {
        return bound.stream().anyMatch(FieldKinds::mayBeCredential)
                && unbound.stream().noneMatch(FieldKinds::isCredential);
    }

    private boolean isExempt(String name, String method) {
        return exempted.contains(name) || FieldKinds.isExempt(name, method);
    }

    private static void requireNone(List<String> changed) throws RejectedException {
        if (!changed.isEmpty()) {
            throw new RejectedException(
                    changed.stream().anyMatch(FieldKinds::isCredential) ? Reason.WRONG_SUBJECT : Reason.WRONG_REQUEST,
                    "the request's " + Text.printable(String.join(", ", changed)) + " was added, changed or dropped on"
                            + " the way. If your own proxy or HTTP client does that, exempt the field (--exempt;"
                            + " exemptFields in Java)");
        }
    }

    private static Set<String> boundBy(Function<String, Optional<String>> fields, String field) {
        return read(fields, field, Binding::parse).map(Binding::names).orElse(Set.of());
    }

    private static List<String> unboundIn(Function<String, Optional<String>> fields, String field) {
        return read(fields, field, Binding::parseNames).orElse(List.of());
    }

    private static <T> Optional<T> read(
            Function<String, Optional<String>> fields, String field, Function<String, T> parser) {
        try {
            return fields.apply(field).map(parser);
        } catch (MalformedException e) {
            throw new MalformedException(field + ": " + e.getMessage(), e);
        }
    }
}
