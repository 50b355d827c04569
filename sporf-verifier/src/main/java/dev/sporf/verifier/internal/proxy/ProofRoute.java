package dev.sporf.verifier.internal.proxy;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.resource.Query;
import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.fetch.Deadline;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.Fetched;
import dev.sporf.verifier.internal.fetch.Http;
import dev.sporf.verifier.internal.message.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * Passes proofs on to a client that verifies too. They have no signature, and whoever uses one checks it. So they go as
 * opaque bytes, with none of the upstream's fields, and only to a script's {@code fetch} or a program.
 */
final class ProofRoute {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final Set<Class<?>> FOR_CLIENTS = Set.of(
            Resource.OfKey.class,
            Resource.OfSeal.class,
            Resource.OfLog.class,
            Resource.OfSource.class,
            Resource.OfIdentity.class,
            Resource.OfLease.class,
            Resource.OfStaticFiles.class,
            Resource.OfTime.class);

    private final Http http;
    private final Target upstream;
    private final int maxBodySize;
    private final String base;

    ProofRoute(Http http, Target upstream, int maxBodySize) {
        this.http = http;
        this.upstream = upstream;
        this.maxBodySize = maxBodySize;
        this.base = upstream.path().replaceFirst("/$", "") + Protocol.RESOURCES;
    }

    /** Whether it asks for a proof. A navigation or an element that does is refused. */
    boolean takes(LocalRequest request) throws BlockedException {
        if (!request.method().equals("GET") || !isProof(request.path())) {
            return false;
        }
        if (!List.of("", "empty").contains(request.field("Sec-Fetch-Dest")) || request.isNavigation()) {
            throw BlockedException.notSent(403, "A proof is not signed, so only a script's fetch may ask for it.");
        }
        return true;
    }

    private boolean isProof(String path) {
        if (!path.startsWith(base)) {
            return false;
        }
        String name = path.substring(base.length());
        // A signed policy is checked by its reader too.
        return name.equals("policy")
                || FOR_CLIENTS.contains(Resource.parse(name, new Query("")).getClass());
    }

    void relay(LocalRequest request) throws IOException, BlockedException {
        Fetched answer;
        try {
            answer = http.send(request.toUpstream(upstream, 0), maxBodySize, Deadline.after(TIMEOUT));
        } catch (FetchException | MalformedException e) {
            throw BlockedException.unavailable(String.valueOf(e.getMessage()));
        }
        if (answer.status() != 200 && answer.status() < 400) {
            throw BlockedException.unavailable("the request for a proof was answered with status " + answer.status());
        }
        answer.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("[0-9]{1,3}"))
                .ifPresent(seconds -> request.exchange().getResponseHeaders().set("Retry-After", seconds));
        request.exchange().getResponseHeaders().set("Content-Disposition", "attachment");
        Pages.send(
                request.exchange(),
                answer.status(),
                "application/octet-stream",
                answer.body().toArray());
    }
}
