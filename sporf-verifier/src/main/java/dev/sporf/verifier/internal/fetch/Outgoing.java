package dev.sporf.verifier.internal.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.message.Fields;
import dev.sporf.verifier.internal.message.Target;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request to send, with its URL as it will go on the wire and its body in hand. */
public record Outgoing(
        String method, Target target, HttpHeaders headers, Bytes body, Optional<HttpClient.Version> version) {
    /** That one call follows. */
    public static final int MAX_REDIRECTS = 10;

    /** Any other field may be a credential, whatever its name. */
    private static final Set<String> FOR_ANY_ORIGIN = Set.of("accept", "accept-language", "content-type", "user-agent");

    private static final Set<String> OF_THE_BODY = Set.of("content-type", "content-encoding", "content-language");
    private static final Set<String> SET_FOR_EACH_HOP = Set.of("sporf-nonce", "sporf-fields-bind", "content-digest");
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Bytes NO_BODY = Bytes.of(new byte[0]);

    /**
     * Takes a request, and reads its body.
     *
     * @throws IllegalArgumentException if the request would not go on the wire as it is written
     */
    public static Outgoing of(HttpRequest request, int limit, Deadline deadline) throws FetchException {
        request.headers().map().forEach(Outgoing::requireSendable);
        Optional<HttpRequest.BodyPublisher> publisher = request.bodyPublisher();
        Bytes body = publisher.isPresent() ? Bytes.of(Http.collect(publisher.get(), limit, deadline)) : NO_BODY;
        HttpHeaders headers = only(request.headers(), name -> !SET_FOR_EACH_HOP.contains(name));
        return new Outgoing(request.method(), target(request.uri()), headers, body, request.version());
    }

    /** The lower-case names of its fields. */
    public Set<String> fieldNames() {
        return Fields.of(headers.map()).byName().keySet();
    }

    /** The same request without the binding that it came with, as when a gateway passes on all that it got. */
    public Outgoing unbound() {
        return new Outgoing(method, target, only(headers, name -> !name.startsWith("sporf-bind")), body, version);
    }

    /** This request, with more fields. */
    public HttpRequest.Builder toBuilder(Map<String, String> more) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(target.toUri());
        if (body.length() > 0) {
            builder.method(method, HttpRequest.BodyPublishers.ofByteArray(body.toArray()));
        } else if (!method.equals("GET")) {
            builder.method(method, HttpRequest.BodyPublishers.noBody());
        }
        version.ifPresent(builder::version);
        headers.map().forEach((name, values) -> values.forEach(value -> builder.header(name, value)));
        more.forEach(builder::setHeader);
        return builder;
    }

    /** The request that a response asks for next. Empty if it is no redirect, or one from https to http. */
    public Optional<Outgoing> redirect(int status, @Nullable String location) {
        if (location == null || !REDIRECTS.contains(status)) {
            return Optional.empty();
        }
        Target next = target.resolve(location);
        if (target.scheme().equals("https") && !next.scheme().equals("https")) {
            return Optional.empty();
        }
        HttpHeaders kept = next.origin().equals(target.origin()) ? headers : only(headers, FOR_ANY_ORIGIN::contains);
        Target onTheWire = Target.of(next.toUri());
        if (status == 303 ? !method.equals("HEAD") : status < 303 && method.equals("POST")) {
            return Optional.of(
                    new Outgoing("GET", onTheWire, only(kept, name -> !OF_THE_BODY.contains(name)), NO_BODY, version));
        }
        return Optional.of(new Outgoing(method, onTheWire, kept, body, version));
    }

    private static Target target(URI uri) {
        try {
            return Target.of(uri);
        } catch (MalformedException e) {
            throw new IllegalArgumentException("The request's URL cannot be verified: " + e.getMessage(), e);
        }
    }

    private static void requireSendable(String name, List<String> values) {
        if (name.equalsIgnoreCase("Host")) {
            throw new IllegalArgumentException("Put the host in the URL, not in a Host field: the URL's is verified");
        }
        if (!values.stream().allMatch(US_ASCII.newEncoder()::canEncode)) {
            throw new IllegalArgumentException("The field " + name + " is not ASCII, and would be changed when sent");
        }
    }

    private static HttpHeaders only(HttpHeaders headers, Predicate<String> lowerCaseName) {
        return HttpHeaders.of(headers.map(), (name, value) -> lowerCaseName.test(name.toLowerCase(Locale.ROOT)));
    }
}
