package dev.sporf.verifier;

import dev.sporf.internal.protocol.http.StaticSpelling;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.message.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Static files of one server that share a request for their proof. For one thread. */
final class StaticBatch {
    /** Servers and proxies commonly take 8 KB for a request's line and fields together. */
    private static final int MAX_QUERY_LENGTH = 6000;

    private final Target base;
    private final Set<String> parameters = new LinkedHashSet<>();
    private int queryLength;
    private Instant lastArrival = Instant.MIN;
    private Optional<ServerProofs.Fresh<StaticProof>> fetched = Optional.empty();

    private StaticBatch(Target base) {
        this.base = base;
    }

    /** Shares files out among as few batches as will hold them. */
    static final class Group {
        private final List<StaticBatch> batches = new ArrayList<>();

        /** The batch that will prove this file. Add all of them before the first is verified. */
        StaticBatch add(StaticExchange file, Instant arrival) throws FetchException {
            Target base = file.base();
            String parameter = StaticSpelling.parameter(file.path());
            StaticBatch batch = batches.stream()
                    .filter(open -> open.base.equals(base) && open.hasRoomFor(parameter))
                    .findFirst()
                    .orElseGet(() -> open(base));
            batch.add(parameter, arrival);
            return batch;
        }

        private StaticBatch open(Target base) {
            StaticBatch batch = new StaticBatch(base);
            batches.add(batch);
            return batch;
        }
    }

    /** Fetches the proof for the first file that needs it. All count as having come with the last. */
    VerifiedResponse verify(StaticExchange file, ServerProofs proofs) throws RejectedException, FetchException {
        if (fetched.isEmpty()) {
            fetched = Optional.of(proofs.staticProof(base, String.join("&", parameters), lastArrival));
        }
        return file.prove(fetched.get().proof(), fetched.get().epoch(), lastArrival)
                .toResponse();
    }

    private boolean hasRoomFor(String parameter) {
        return parameters.size() < StaticProof.MAX_PATHS && queryLength + parameter.length() <= MAX_QUERY_LENGTH;
    }

    private void add(String parameter, Instant arrival) {
        if (parameters.add(parameter)) {
            queryLength += parameter.length() + 1;
        }
        if (arrival.isAfter(lastArrival)) {
            lastArrival = arrival;
        }
    }
}
