package dev.sporf.internal.attestation;

import dev.sporf.internal.measurement.ApplicationLog;
import dev.sporf.internal.measurement.ImaLog;
import dev.sporf.internal.measurement.RunLogs;
import dev.sporf.internal.measurement.ServedLog;
import dev.sporf.internal.quote.Quote;
import dev.sporf.internal.quote.Quoter;
import dev.sporf.internal.wire.Bytes;
import dev.sporf.internal.wire.Hash;
import dev.sporf.internal.wire.RunId;
import dev.sporf.internal.wire.Sha256;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Makes one key's attestations. Several attesters, on different threads, may share the same logs. */
public final class Attester {
    private final Quoter quoter;
    private final ApplicationLog application;
    private final @Nullable ImaLog ima;
    private final Hash machine;
    private final RunLogs logs;

    public Attester(Quoter quoter, ApplicationLog application, @Nullable ImaLog ima) {
        this.quoter = quoter;
        this.application = application;
        this.ima = ima;
        this.machine = Sha256.of(quoter.attestationKey().toArray());
        this.logs = new RunLogs(ima == null ? new ServedLog() : ima.served(), application.served());
    }

    /**
     * Quotes a payload that the caller has already fixed. The application head is read after that, so it covers all
     * the code that helped to make the payload; the IMA list is read after the quote, so it holds all that was quoted.
     *
     * @throws IOException if the TPM fails, or the IMA list does not match it; a later call may succeed
     */
    public Attestation attest(RunId run, String label, byte[] payload) throws IOException {
        ApplicationLog.Snapshot code = application.snapshot();
        Quote quote = quoter.quote(Attestation.qualifyingData(label, run, code.head(), payload));
        OptionalLong imaCount = ima == null ? OptionalLong.empty() : OptionalLong.of(ima.countAt(quote.pcrs()));
        return new Attestation(machine, run, quote, imaCount, code.count(), code.head());
    }

    public RunLogs logs() {
        return logs;
    }

    /** The attestation key's DER SubjectPublicKeyInfo. */
    public Bytes attestationKey() {
        return quoter.attestationKey();
    }
}
