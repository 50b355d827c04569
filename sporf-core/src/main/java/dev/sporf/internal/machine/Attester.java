package dev.sporf.internal.machine;

import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.machine.measurement.ImaLog;
import dev.sporf.internal.protocol.envelope.Envelope;
import dev.sporf.internal.protocol.log.LogClaim;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.log.RunLogs;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.quote.ImaHeads;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes one key's attestations. Several attesters, on different threads, may share the same logs. */
public final class Attester {
    private final Quoter quoter;
    private final ApplicationLog application;
    private final @Nullable ImaLog ima;
    private final BootLogFile boot;
    private final Hash machine;
    private final Function<Hash, Optional<Envelope>> certificates;
    private final ServedLog noEntries = new ServedLog();

    private @Nullable QuoteInfo lastQuote;
    private long resets;

    /** What {@link #resets} was when the IMA list was last read from its start. */
    private long resetsOfList;

    /** For a key that has no certificate, on a machine that has no boot log. */
    public Attester(Quoter quoter, ApplicationLog application, @Nullable ImaLog ima) {
        this(quoter, application, ima, BootLogFile.none(), key -> Optional.empty());
    }

    /** @param certificates gives a key's certificate, by the key's hash */
    public Attester(
            Quoter quoter,
            ApplicationLog application,
            @Nullable ImaLog ima,
            BootLogFile boot,
            Function<Hash, Optional<Envelope>> certificates) {
        this.certificates = certificates;
        this.quoter = quoter;
        this.application = application;
        this.ima = ima;
        this.boot = boot;
        this.machine = Sha256.of(quoter.attestationKey().toArray());
    }

    /**
     * Quotes a payload that the caller has already fixed. The application log catches up after that, so it covers all
     * the code that helped to make the payload; the IMA list is read after the quote, so it holds all that was quoted.
     *
     * @throws IOException if the TPM fails, the IMA list does not match it, or a log would give away a password;
     *     a later call may succeed
     */
    public Attestation attest(RunId run, String label, byte[] payload) throws IOException {
        ApplicationLog.Snapshot code = application.catchUp();
        Hash data = Attestation.qualifyingData(label, run, code.head(), payload);
        Quote quote = ima == null ? quoter.quote(data) : quoter.quote(data, new HeadsOfBoot(ima));
        noteBoot(QuoteInfo.parse(quote.attest()));
        List<LogClaim> claims =
                new ArrayList<>(List.of(LogClaim.stated(LogName.APPLICATION, code.count(), code.head())));
        if (ima != null) {
            claims.add(LogClaim.quoted(LogName.IMA, countAt(ima, quote), quote.pcrs()));
        }
        boot.claim(quote.pcrs()).ifPresent(claims::add);
        return Attestation.of(machine, run, quote, claims).with(certificates.apply(machine));
    }

    /** The logs as they are now. After a reset, the boot log and the IMA log may be others. */
    public RunLogs logs() {
        return new RunLogs(Map.of(
                LogName.BOOT,
                boot.served(),
                LogName.IMA,
                ima == null ? noEntries : ima.served(),
                LogName.APPLICATION,
                application.served()));
    }

    /** How often a quote has shown that the TPM was reset or restarted since the one before. */
    public synchronized long resets() {
        return resets;
    }

    /** The attestation key's DER SubjectPublicKeyInfo. */
    public Bytes attestationKey() {
        return quoter.attestationKey();
    }

    private synchronized void noteBoot(QuoteInfo quote) {
        if (lastQuote != null && !lastQuote.isSameBootAs(quote)) {
            resets++;
            boot.read();
        }
        lastQuote = quote;
    }

    private int countAt(ImaLog list, Quote quote) throws IOException {
        // Until PCR 10 has moved, the new boot's list need not be there.
        if (!Hash.ZERO.equals(quote.pcrs().get(LogEntry.IMA_PCR))) {
            followResets(list);
        }
        return list.countAt(quote.pcrs());
    }

    private synchronized void followResets(ImaLog list) throws IOException {
        if (resetsOfList != resets) {
            list.startOver();
            resetsOfList = resets;
        }
    }

    /** Searches the list of the boot that a quote was made in. */
    private final class HeadsOfBoot implements ImaHeads {
        private final ImaLog list;

        HeadsOfBoot(ImaLog list) {
            this.list = list;
        }

        @Override
        public Optional<Hash> find(QuoteInfo quote, Predicate<Hash> isQuoted) throws IOException {
            return listFor(quote).findHead(isQuoted);
        }

        @Override
        public Hash require(QuoteInfo quote, Predicate<Hash> isQuoted) throws IOException {
            return listFor(quote).requireHead(isQuoted);
        }

        private ImaLog listFor(QuoteInfo quote) throws IOException {
            noteBoot(quote);
            followResets(list);
            return list;
        }
    }
}
