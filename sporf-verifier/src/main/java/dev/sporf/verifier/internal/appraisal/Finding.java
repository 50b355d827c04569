package dev.sporf.verifier.internal.appraisal;

import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.Revocation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One thing that a server shows and a policy does not allow. */
public sealed interface Finding {
    /** Attestation step 1, as are the next two. The key is a machine's or its issuer's, as {@code whose} says. */
    record Revoked(String whose, Revocation revocation) implements Finding {}

    record UnknownMachine(Role role, Hash key) implements Finding {}

    /** {@code why} goes on from "a certificate that". */
    record BadCertificate(Role role, Hash key, String why) implements Finding {}

    /** Attestation step 2. */
    record BadQuote(Machine machine, BadQuoteException cause) implements Finding {}

    /** Attestation step 3. The value is absent if the PCR was not quoted. */
    record Pcr(Machine machine, int index, Optional<Hash> value) implements Finding {}

    /** The rest of step 3: how the boot log differs from the nearest boot, in words that are safe to print. */
    record Boot(Machine machine, String nearest, List<String> differences) implements Finding {}

    /** Also of step 3: why the quote fits no release's image, in words that are safe to print. */
    record Image(Machine machine, String why) implements Finding {}

    /** Attestation step 4, as are the next three. */
    record LogMismatch(Machine machine, LogClaim claim, String why) implements Finding {}

    record Entry(Machine machine, LogName log, String name, String digest) implements Finding {}

    /** The name is only what the log claims. */
    record Violation(Machine machine, LogName log, String name) implements Finding {}

    record Missing(Machine machine, LogName log, String name) implements Finding {}

    /**
     * Attestation step 5, as is the next: an entry of the application log that the nearest release does not list.
     *
     * @param release the newest that does
     * @param rival an entry that is the nearest release's and not that one's
     */
    record Foreign(Machine machine, String name, String digest, String release, String nearest, Optional<String> rival)
            implements Finding {}

    /** An entry of a release that the log lacks. */
    record Incomplete(Machine machine, LogName log, String name, String release) implements Finding {}

    /** An entry that only other releases list than the one whose image was booted. */
    record OffImage(Machine machine, LogName log, String name, String release) implements Finding {}

    /** Of a server's identity. A verifier checks each key's scheme instead. */
    record Scheme(String name) implements Finding {}

    /** Of a server's identity. A verifier checks an epoch's age at each use instead. */
    record Stale(Machine machine, Instant attested) implements Finding {}
}
