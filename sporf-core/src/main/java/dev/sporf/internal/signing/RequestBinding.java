package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.http.Binding;
import dev.sporf.internal.protocol.http.FieldKinds;
import dev.sporf.internal.protocol.http.Nonces;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request's binding, compared with the fields that arrived. The server only says whether they match: were it to hash
 * a field itself, a client could work out a weak secret that a proxy adds.
 *
 * @param value of the binding's own field, if the request has it
 * @param unbound the answer for the client
 * @param fault why the request may not be carried out
 */
public record RequestBinding(
        @Nullable String value, String unbound, @Nullable String fault) {

    static RequestBinding compare(RequestHead request, String field, String saltField) {
        String value = request.value(field);
        Set<String> bound = Set.of();
        Set<String> unbound = new LinkedHashSet<>();
        String fault = null;
        if (value != null) {
            try {
                Binding binding = Binding.parse(value);
                bound = binding.names();
                unbound.addAll(mismatches(binding, request, saltField));
                if (!unbound.isEmpty()) {
                    fault = "The request's " + String.join(", ", unbound) + " did not arrive as " + field + " and "
                            + saltField + " say.";
                }
            } catch (MalformedException e) {
                fault = field + ": " + e.getMessage() + ".";
            }
        }
        for (Enumeration<String> names = request.names(); names.hasMoreElements(); ) {
            String name = names.nextElement().toLowerCase(Locale.ROOT);
            if (!bound.contains(name) && FieldKinds.isWatched(name, request.method())) {
                unbound.add(name);
            }
        }
        return new RequestBinding(value, Binding.serializeNames(unbound), fault);
    }

    void check() {
        if (fault != null) {
            throw new BadRequestException(400, fault + " The request was not carried out.");
        }
    }

    private static List<String> mismatches(Binding binding, RequestHead request, String saltField) {
        String salt = request.value(saltField);
        return salt == null || !Nonces.isValid(salt)
                ? List.copyOf(binding.names())
                : binding.mismatches(name -> Collections.list(request.lines(name)), salt);
    }
}
