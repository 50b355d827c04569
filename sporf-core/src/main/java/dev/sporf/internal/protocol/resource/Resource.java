package dev.sporf.internal.protocol.resource;

import static java.util.stream.Collectors.joining;

import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.enrolment.Offer;
import dev.sporf.internal.protocol.http.PercentEncoding;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.proof.EpochName;
import dev.sporf.internal.protocol.proof.KeyId;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.proof.Seal;
import dev.sporf.internal.protocol.proof.StaticProof;
import dev.sporf.internal.protocol.source.ListedSource;
import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The one table of what lies under {@code /sporf/v1/}. The path alone decides the type. A method that reads the query
 * throws {@link MalformedException}, so a server that does not offer a resource says so whatever the parameters are.
 */
public sealed interface Resource {
    record OfIdentity() implements Resource {}

    record OfKey(KeyId id) implements Resource {}

    record OfSeal(RunId run, Query query) implements Resource {
        public List<Long> leaves() {
            List<String> values = query.values("leaf");
            if (values.isEmpty() || values.size() > Seal.MAX_LEAVES) {
                throw new MalformedException("name 1 to " + Seal.MAX_LEAVES + " leaves, as in ?leaf=3&leaf=17");
            }
            Set<Long> leaves = new LinkedHashSet<>();
            for (String value : values) {
                leaves.add(Text.parseNumber(value));
            }
            return List.copyOf(leaves);
        }

        /** The epoch that the client has, if it asks for the dense form. */
        public Optional<EpochName> had() {
            return Optional.ofNullable(query.only("have")).map(EpochName::parse);
        }

        /** What to ask for under {@code /sporf/v1/}. */
        public static String target(RunId run, Collection<Long> leaves, Optional<EpochName> had) {
            return "seals/" + run + leaves.stream().map(leaf -> "leaf=" + leaf).collect(joining("&", "?", ""))
                    + had.map(name -> "&have=" + name).orElse("");
        }
    }

    record OfLog(RunId run, LogName name, Query query) implements Resource {
        public LogRange range() {
            return LogRange.parse(query.only("from"), query.only("to"));
        }
    }

    record OfLease(Query query) implements Resource {
        public int keys() {
            String given = query.only("keys");
            long keys = given == null ? 0 : Text.parseNumber(given);
            if (keys < 1 || keys > Lease.MAX_KEYS) {
                throw new MalformedException("ask for 1 to " + Lease.MAX_KEYS + " keys, as in ?keys=25");
            }
            return (int) keys;
        }
    }

    record OfStaticFiles(Query query) implements Resource {
        public List<String> paths() {
            List<String> values = query.values("path");
            if (values.isEmpty() || values.size() > StaticProof.MAX_PATHS) {
                throw new MalformedException(
                        "name 1 to " + StaticProof.MAX_PATHS + " paths, as in ?path=/&path=/app.js");
            }
            return values.stream().map(PercentEncoding::decode).distinct().toList();
        }
    }

    record OfTime(Query query) implements Resource {
        public Optional<Hash> nonce() {
            Optional<String> given = Optional.ofNullable(query.only("nonce"));
            try {
                return given.map(Hash::parse);
            } catch (MalformedException e) {
                throw new MalformedException("the parameter \"nonce\" must be 64 lower-case hex digits", e);
            }
        }
    }

    record OfOffer() implements Resource {}

    record OfActivation(Query query) implements Resource {
        public ActivationChallenge challenge() {
            return ActivationChallenge.read(query::only);
        }
    }

    /**
     * A back end's key proof, seal or log, which this server relays.
     *
     * @param via the client to ask through, and then those of the back ends on the way
     */
    record OfSource(List<String> via, Resource proof) implements Resource {
        private static final String PREFIX = "sources/";

        /** What leads from a server's resources to those of the source that these clients reach. */
        public static String prefix(List<String> via) {
            return via.stream().map(name -> PREFIX + name + "/").collect(joining());
        }

        /** What to ask the first back end for. It is written anew, so nothing else that the client sent goes on. */
        public String onward() {
            String rest = prefix(via.subList(1, via.size()));
            if (proof instanceof OfSeal seal) {
                return rest + OfSeal.target(seal.run(), seal.leaves(), seal.had());
            } else if (proof instanceof OfLog log) {
                LogRange range = log.range();
                return rest + "measurements/" + log.run() + "/" + log.name() + "?from=" + range.from() + "&to="
                        + range.to();
            }
            return rest + "keys/" + ((OfKey) proof).id();
        }
    }

    /** A path of the right shape, whose run or key id does not parse. */
    record Misspelt(String reason) implements Resource {}

    record Unknown() implements Resource {}

    /** What is served in the end: this, unless it is relayed. */
    default Resource proof() {
        return this;
    }

    /**
     * Never throws.
     *
     * @param path what follows {@code /sporf/v1/}
     */
    static Resource parse(String path, Query query) {
        return switch (path) {
            case "identity" -> new OfIdentity();
            case "time" -> new OfTime(query);
            case Lease.RESOURCE -> new OfLease(query);
            case StaticProof.RESOURCE -> new OfStaticFiles(query);
            case Offer.RESOURCE -> new OfOffer();
            case ActivationChallenge.RESOURCE -> new OfActivation(query);
            default -> ofRun(path.split("/", -1), query);
        };
    }

    private static Resource ofRun(String[] path, Query query) {
        try {
            if (path.length > 2 && path[0].equals("sources")) {
                return ofSource(path, query);
            } else if (path.length == 2 && path[0].equals("keys")) {
                return new OfKey(KeyId.parse(path[1]));
            } else if (path.length == 2 && path[0].equals("seals")) {
                return new OfSeal(new RunId(path[1]), query);
            } else if (path.length == 3 && path[0].equals("measurements")) {
                RunId run = new RunId(path[1]);
                return LogName.find(path[2])
                        .<Resource>map(name -> new OfLog(run, name, query))
                        .orElseGet(Unknown::new);
            }
            return new Unknown();
        } catch (MalformedException e) {
            return new Misspelt(String.valueOf(e.getMessage()));
        }
    }

    private static Resource ofSource(String[] path, Query query) {
        List<String> via = new ArrayList<>();
        int at = 0;
        for (; path.length > at + 2 && path[at].equals("sources"); at += 2) {
            if (via.size() == SourceList.MAX_DEPTH) {
                return new Unknown();
            }
            ListedSource.checkVia(path[at + 1]);
            via.add(path[at + 1]);
        }
        Resource proof = ofRun(Arrays.copyOfRange(path, at, path.length), query);
        return proof instanceof Unknown || proof instanceof Misspelt ? proof : new OfSource(List.copyOf(via), proof);
    }
}
