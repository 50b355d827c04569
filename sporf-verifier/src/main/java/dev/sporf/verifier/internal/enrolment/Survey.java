package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.quote.Role;
import dev.sporf.verifier.internal.policy.RootKind;
import java.time.Instant;
import java.util.List;

/**
 * A server and its time authority as they are now.
 *
 * @param origin where the server was reached
 * @param scheme the signature scheme that it uses
 * @param attestedAt the time in its newest epoch
 */
public record Survey(String origin, Observation web, Observation time, String scheme, Instant attestedAt) {
    public List<Observation> machines() {
        return List.of(web, time);
    }

    Observation machine(Role role) {
        return role == Role.WEB ? web : time;
    }

    /** This survey, once the key of that role has been shown to live in a certified TPM. */
    Survey certified(Role role) {
        Observation before = machine(role);
        Observation after = new Observation(role, before.key(), RootKind.TPM, before.pcrs(), before.logs());
        return new Survey(origin, role == Role.WEB ? after : web, role == Role.TIME ? after : time, scheme, attestedAt);
    }

    /** A name for one of the two machines, should it be new to a policy. */
    String nameFor(Role role) {
        String authority = origin.substring(origin.indexOf("://") + "://".length());
        return role == Role.WEB ? authority : authority + "-time";
    }
}
