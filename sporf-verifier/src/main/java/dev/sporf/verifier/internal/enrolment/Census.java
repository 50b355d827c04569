package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.Identity;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.message.Target;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the machines of a fleet.
 *
 * @param logs those to read of each machine
 */
public record Census(List<ProofClient> addresses, Set<LogName> logs) {
    /** A balancer that picks evenly at random then misses a given machine less than once in 10^8 times. */
    private static final int ASKS_PER_MACHINE = 20;

    private record Answer(ProofClient address, Identity identity) {}

    /** One machine at each address, in order. */
    public Surveys askEach() throws FetchException, EnrolmentException {
        List<Survey> surveys = new ArrayList<>();
        for (ProofClient address : addresses) {
            surveys.add(new Surveyor(address).survey(originOf(address), logs));
        }
        return new Surveys(surveys);
    }

    /** Asks the addresses in turn, until this many machines have answered. */
    public Surveys gather(int machines) throws FetchException, EnrolmentException {
        List<Survey> surveys = new ArrayList<>();
        // Logs come last, since a request between two others could make a round-robin skip a machine for ever.
        for (Answer answer : identities(machines)) {
            ProofClient address = answer.address().balanced(machines * ASKS_PER_MACHINE);
            surveys.add(new Surveyor(address).survey(originOf(address), true, answer.identity(), logs));
        }
        return new Surveys(surveys);
    }

    private List<Answer> identities(int machines) throws FetchException, EnrolmentException {
        Map<Bytes, Answer> answers = new LinkedHashMap<>();
        int asks = machines * ASKS_PER_MACHINE * addresses.size();
        int failuresInARow = 0;
        for (int ask = 0; ask < asks && answers.size() < machines; ask++) {
            ProofClient address = addresses.get(ask % addresses.size()).reconnected();
            try {
                Identity identity = new Surveyor(address).identify();
                answers.putIfAbsent(identity.attestationKey(), new Answer(address, identity));
                failuresInARow = 0;
            } catch (FetchException e) {
                if (++failuresInARow > machines) {
                    throw e;
                }
            }
        }
        if (answers.size() < machines) {
            String message = "only " + answers.size() + " of " + machines + " machines answered in " + asks
                    + " requests. If the balancer keeps a client on one machine, give each machine's own URL";
            throw new FetchException(message, 0, null);
        }
        return List.copyOf(answers.values());
    }

    private static String originOf(ProofClient address) {
        return Target.of(address.base()).origin();
    }
}
