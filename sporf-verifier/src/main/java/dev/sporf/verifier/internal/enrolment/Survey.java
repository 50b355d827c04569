package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.quote.Role;
import dev.sporf.verifier.internal.policy.RootKind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server and its time authorities as they are now.
 *
 * @param origin where the server was reached
 * @param balanced whether other machines answer there too
 * @param times the time authority in use, then its standbys
 * @param silentTimes how many more time servers it has, which have not answered it
 * @param scheme the signature scheme that it uses
 * @param attestedAt the time in its newest epoch
 */
public record Survey(
        String origin,
        boolean balanced,
        Observation web,
        List<Observation> times,
        long silentTimes,
        String scheme,
        Instant attestedAt) {

    private static final int KEY_DIGITS_IN_NAME = 8;

    public List<Observation> machines() {
        return Stream.concat(Stream.of(web), times.stream()).toList();
    }

    /** This survey, once that machine's key has been shown to live in a certified TPM. */
    Survey certified(Observation machine) {
        List<Observation> newTimes =
                times.stream().map(time -> raised(time, machine)).toList();
        return new Survey(origin, balanced, raised(web, machine), newTimes, silentTimes, scheme, attestedAt);
    }

    /** A name for one of its machines, should it be new to a policy. */
    String nameFor(Observation machine) {
        String authority = origin.substring(origin.indexOf("://") + "://".length());
        boolean isTime = machine.role() == Role.TIME;
        String name = isTime ? authority + "-time" : authority;
        boolean oneOfSeveral = balanced || (isTime && times.size() + silentTimes > 1);
        return oneOfSeveral ? name + "-" + machine.key().machine().hex().substring(0, KEY_DIGITS_IN_NAME) : name;
    }

    private static Observation raised(Observation seen, Observation certified) {
        return seen.isOfSameMachineAs(certified)
                ? new Observation(seen.role(), seen.key(), RootKind.TPM, seen.pcrs(), seen.logs())
                : seen;
    }
}
