package dev.sporf.verifier.internal.upkeep;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Machine;

/** One thing about a live server that a policy does not allow. */
public sealed interface Difference {
    record UnknownMachine(Role role, Hash key) implements Difference {}

    record Scheme(String name) implements Difference {}

    record Pcr(Machine machine, int index, Hash value) implements Difference {}

    record Entry(Machine machine, LogName log, String name, String digest) implements Difference {}

    /** The name is only what the log claims. */
    record Violation(Machine machine, LogName log, String name) implements Difference {}

    record Missing(Machine machine, LogName log, String name) implements Difference {}

    /** Something to put right on the host, since no addition to the policy would allow it. */
    record Fault(Machine machine, String what) implements Difference {}
}
