package dev.sporf.verifier;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.enrolment.Enrolment;
import dev.sporf.verifier.internal.enrolment.EnrolmentException;
import dev.sporf.verifier.internal.enrolment.ImaFitness;
import dev.sporf.verifier.internal.enrolment.Report;
import dev.sporf.verifier.internal.enrolment.Surveyor;
import dev.sporf.verifier.internal.enrolment.Surveys;
import dev.sporf.verifier.internal.enrolment.Terms;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.fetch.ProofCredentials;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Enrols a server into an empty policy, on trust. */
final class FirstUse {
    private static final Terms WHATEVER_RUNS =
            new Terms(List.of(), false, false, true, Terms.OtherKey.REFUSE, Optional.empty(), Optional.empty());

    private FirstUse() {}

    static PolicyDocument enrol(URI server, Map<String, String> proofFields) throws VerificationException {
        String origin = origin(server);
        return Verifier.attempt(() -> {
            ProofClient resources = ProofClient.of(server, ProofCredentials.NONE.with(server, () -> proofFields));
            try {
                Surveyor surveyor = new Surveyor(resources);
                Surveys fleet = new Surveys(List.of(surveyor.survey(origin, EnumSet.allOf(LogName.class))));
                if (fleet.machines().stream()
                        .anyMatch(machine -> ImaFitness.fault(machine).isPresent())) {
                    // Verdicts must not say that the kernel measured it.
                    fleet = new Surveys(
                            List.of(surveyor.survey(origin, EnumSet.complementOf(EnumSet.of(LogName.IMA)))));
                }
                return new Enrolment(fleet, WHATEVER_RUNS).applyTo(PolicyDocument.EMPTY, new Report());
            } catch (EnrolmentException e) {
                Reason reason = e.kind() == EnrolmentException.Kind.BAD_QUOTE ? Reason.BAD_QUOTE : Reason.LOG_MISMATCH;
                throw new RejectedException(reason, e.detail(), e);
            }
        });
    }

    private static String origin(URI server) {
        try {
            return Target.of(server).origin();
        } catch (MalformedException e) {
            throw new IllegalArgumentException("The server's URL cannot be enrolled: " + e.getMessage(), e);
        }
    }
}
