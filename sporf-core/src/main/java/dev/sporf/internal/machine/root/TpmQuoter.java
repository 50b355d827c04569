package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.ImaHeads;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tss.tpm.QuoteResponse;
import tss.tpm.TPMS_NULL_SIG_SCHEME;
import tss.tpm.TPMT_SIGNATURE;
import tss.tpm.TPM_HANDLE;

/**
 * Quotes with one key of a TPM. A quote holds only the PCRs' digest, so their values must be found: PCR 10's in the
 * kernel's list, and the others, which seldom move, in the last reading that was made.
 */
final class TpmQuoter implements Quoter {
    private static final int MAX_ATTEMPTS = 5;

    private record Signed(Bytes attest, Bytes signature, QuoteInfo info) {
        Quote of(PcrBank pcrs) {
            return new Quote(attest, signature, pcrs.values());
        }
    }

    private final TpmWorker worker;
    private final KeySource source;
    private final AttestationKey publicKey;
    private volatile PcrBank lastRead;
    private volatile @Nullable QuoteInfo lastQuote;

    /** Used on the worker's thread alone. */
    private TpmKey key;

    /** Whether a quote failed while the key was loaded. Also the worker's alone. */
    private boolean leftLoaded;

    private TpmQuoter(TpmWorker worker, KeySource source, PcrBank pcrs, TpmKey key) {
        this.worker = worker;
        this.source = source;
        this.lastRead = pcrs;
        this.publicKey = key.publicKey();
        this.key = key;
    }

    static TpmQuoter open(TpmWorker worker, KeySource source) throws IOException {
        return worker.run(
                connection -> new TpmQuoter(worker, source, PcrBank.read(connection), source.derive(connection)));
    }

    @Override
    public Bytes attestationKey() {
        return publicKey.encoded();
    }

    @Override
    public Quote quote(Hash qualifyingData) throws IOException {
        return quoteWithValues(qualifyingData, null);
    }

    @Override
    public Quote quote(Hash qualifyingData, ImaHeads heads) throws IOException {
        return quoteWithValues(qualifyingData, heads);
    }

    // It takes a second attempt only if another PCR than 10 has moved both before the quote and just after it.
    private Quote quoteWithValues(Hash qualifyingData, @Nullable ImaHeads heads) throws IOException {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            PcrBank before = heads == null ? lastRead.withoutIma() : lastRead;
            Signed signed = ask(connection -> sign(connection, qualifyingData, before));
            Optional<PcrBank> quoted =
                    followsReset(signed.info()) ? Optional.empty() : explain(signed.info(), before, heads);
            if (quoted.isEmpty()) {
                quoted = explainByReading(signed.info(), before, heads);
            }
            if (quoted.isPresent()) {
                return signed.of(quoted.get());
            }
        }
        throw new IOException("The TPM gave no quote: its PCRs moved during each of " + MAX_ATTEMPTS + " quotes");
    }

    private boolean followsReset(QuoteInfo quote) {
        QuoteInfo earlier = lastQuote;
        lastQuote = quote;
        return earlier != null && !earlier.isSameBootAs(quote);
    }

    private Optional<PcrBank> explainByReading(QuoteInfo quote, PcrBank before, @Nullable ImaHeads heads)
            throws IOException {
        PcrBank after = ask(PcrBank::read);
        lastRead = after;
        if (heads == null) {
            return explain(quote, after.withoutIma(), null);
        }
        if (after.isQuotedIn(quote) || !after.withoutIma().equals(before.withoutIma())) {
            return explain(quote, after, heads);
        }
        // The others stood still throughout, so it is the list that lacks the value.
        return Optional.of(
                after.withIma(heads.require(quote, head -> after.withIma(head).isQuotedIn(quote))));
    }

    private static Optional<PcrBank> explain(QuoteInfo quote, PcrBank pcrs, @Nullable ImaHeads heads)
            throws IOException {
        if (pcrs.isQuotedIn(quote)) {
            return Optional.of(pcrs);
        }
        return heads == null
                ? Optional.empty()
                : heads.find(quote, head -> pcrs.withIma(head).isQuotedIn(quote))
                        .map(pcrs::withIma);
    }

    private <T> T ask(TpmWorker.Operation<T> operation) throws IOException {
        try {
            return worker.run(operation);
        } catch (IOException e) {
            throw new IOException("The TPM gave no quote: " + e.getMessage(), e);
        }
    }

    private Signed sign(TpmConnection connection, Hash qualifyingData, PcrBank pcrs) throws IOException {
        if (leftLoaded) {
            TpmKey.flushLeftovers(connection);
        }
        leftLoaded = true;
        TPM_HANDLE handle = loadKey(connection);
        QuoteResponse response = connection.call(
                tpm -> tpm.Quote(handle, qualifyingData.bytes(), new TPMS_NULL_SIG_SCHEME(), pcrs.selection()));
        TpmKey.flush(connection, handle);
        leftLoaded = false;
        Bytes attest = Bytes.of(response.quoted.toBytes());
        Bytes signature = Bytes.of(new TPMT_SIGNATURE(response.signature).toBytes());
        return new Signed(attest, signature, check(attest, signature, qualifyingData));
    }

    private TPM_HANDLE loadKey(TpmConnection connection) throws IOException {
        try {
            return key.load(connection);
        } catch (TpmRefusal resetOrFull) {
            TpmKey derived = source.derive(connection);
            if (!derived.publicKey().equals(publicKey)) {
                throw new IOException("it is another TPM than at start-up; restart, and enrol again", resetOrFull);
            }
            key = derived;
            return key.load(connection);
        }
    }

    private QuoteInfo check(Bytes attest, Bytes signature, Hash qualifyingData) throws IOException {
        try {
            return publicKey.verify(attest, signature, Bytes.of(qualifyingData.bytes()));
        } catch (BadQuoteException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
