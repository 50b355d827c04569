package dev.sporf.verifier.internal.enrolment;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.RootKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A server and its time authorities as they are now.
 *
 * @param origin where the server was reached
 * @param balanced whether other machines answer there too
 * @param times the time authority that its quote covers, then the standbys that the user named
 * @param standbys the others that it lists, which anyone on the way could have put there
 * @param silentTimes how many more time servers it has, which have not answered it
 * @param scheme the signature scheme that it uses
 * @param attestedAt the time in its newest epoch
 */
public record Survey(
        String origin,
        boolean balanced,
        Observation web,
        List<Observation> times,
        List<Observation> standbys,
        long silentTimes,
        String scheme,
        Instant attestedAt) {

    static final String TIME_SUFFIX = "-time";

    private static final int KEY_DIGITS_IN_NAME = 8;

    public List<Observation> machines() {
        return Stream.concat(Stream.of(web), times.stream()).toList();
    }

    /** This survey, with that machine among those to enrol if it was a standby. */
    Survey named(Observation machine) {
        List<Observation> newTimes = new ArrayList<>(times);
        List<Observation> others = new ArrayList<>();
        standbys.forEach(standby -> (standby.isOfSameMachineAs(machine) ? newTimes : others).add(standby));
        return new Survey(origin, balanced, web, newTimes, others, silentTimes, scheme, attestedAt);
    }

    /** This survey, once that machine's key has earned a root. It keeps a better one. */
    Survey certified(Observation machine, RootKind root) {
        List<Observation> newTimes =
                times.stream().map(time -> raised(time, machine, root)).toList();
        return new Survey(
                origin, balanced, raised(web, machine, root), newTimes, standbys, silentTimes, scheme, attestedAt);
    }

    /** A name for one of its machines, should it be new to a policy. */
    String nameFor(Observation machine) {
        boolean oneOfSeveral =
                balanced || (machine.role() == Role.TIME && times.size() + standbys.size() + silentTimes > 1);
        return name(machine.role()) + (oneOfSeveral ? mark(machine.key()) : "");
    }

    /** Whether a machine is bound to this origin, or has a name that an enrolment here gave it. */
    boolean isAddressOf(Machine machine) {
        String given = Pattern.quote(name(machine.role())) + "(" + mark(machine.key()) + ")?(-\\d+)?";
        return machine.origins().orElse(List.of()).contains(origin)
                || machine.name().matches(given);
    }

    /** What tells the machines of one address apart in their names. */
    static String mark(AttestationKey key) {
        return "-" + key.machine().hex().substring(0, KEY_DIGITS_IN_NAME);
    }

    private String name(Role role) {
        String authority = origin.substring(origin.indexOf("://") + "://".length());
        return role == Role.TIME ? authority + TIME_SUFFIX : authority;
    }

    private static Observation raised(Observation seen, Observation certified, RootKind root) {
        return seen.isOfSameMachineAs(certified) && root.compareTo(seen.root()) > 0
                ? new Observation(seen.role(), seen.key(), root, seen.pcrs(), seen.logs())
                : seen;
    }
}
