package dev.sporf.verifier;

import dev.sporf.internal.protocol.resource.Resource;
import dev.sporf.verifier.internal.message.Target;
import java.util.List;
import java.util.Optional;

/**
 * Where proofs are fetched, and whose they must be.
 *
 * @param source the origin of the back end whose proofs the server relays; empty for the server's own
 */
record Prover(Target base, Optional<String> source) {
    Prover(Target base) {
        this(base, Optional.empty());
    }

    /** The back end that this server reaches through these clients. */
    Prover relaying(List<String> via, String origin) {
        String path = base.path() + Resource.OfSource.prefix(via);
        return new Prover(new Target(base.scheme(), base.authority(), path, ""), Optional.of(origin));
    }

    String origin() {
        return source.orElseGet(base::origin);
    }
}
