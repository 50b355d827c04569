package dev.sporf.verifier.internal.fetch;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The fields that go with requests for proofs. Each set belongs to one origin, and no other is sent it. */
public final class ProofCredentials {
    public static final ProofCredentials NONE = new ProofCredentials(Map.of());

    private final Map<String, Supplier<Map<String, String>>> byOrigin;

    private ProofCredentials(Map<String, Supplier<Map<String, String>>> byOrigin) {
        this.byOrigin = Map.copyOf(byOrigin);
    }

    /**
     * These credentials, and those for the origin of one more URL.
     *
     * @throws IllegalArgumentException if that is not an absolute http or https URL
     */
    public ProofCredentials with(URI server, Supplier<Map<String, String>> fields) {
        Map<String, Supplier<Map<String, String>>> more = new HashMap<>(byOrigin);
        try {
            more.put(Target.of(server).origin(), fields);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("Credentials need their server's URL: " + e.getMessage(), e);
        }
        return new ProofCredentials(more);
    }

    /** A request for this URL, with its origin's fields as they are now. */
    HttpRequest.Builder request(URI uri) throws FetchException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri);
        for (Map.Entry<String, String> field : fieldsFor(uri).entrySet()) {
            try {
                request.header(field.getKey(), field.getValue());
            } catch (IllegalArgumentException e) {
                // The JDK's message repeats the value, which is a secret.
                throw new FetchException("the credential \"" + Text.printable(field.getKey()) + "\" cannot be sent: it"
                        + " is a field that the client sets itself, or holds a character that HTTP forbids");
            }
        }
        return request;
    }

    private Map<String, String> fieldsFor(URI uri) throws FetchException {
        try {
            return byOrigin.getOrDefault(Target.of(uri).origin(), Map::of).get();
        } catch (RuntimeException e) {
            throw new FetchException("the credentials for " + Http.show(uri) + " could not be had", 0, e);
        }
    }
}
