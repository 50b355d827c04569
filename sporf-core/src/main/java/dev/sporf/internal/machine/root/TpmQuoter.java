package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.quote.BadQuoteException;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import tss.tpm.PCR_ReadResponse;
import tss.tpm.QuoteResponse;
import tss.tpm.TPMS_NULL_SIG_SCHEME;
import tss.tpm.TPMS_PCR_SELECTION;
import tss.tpm.TPMT_SIGNATURE;
import tss.tpm.TPM_ALG_ID;
import tss.tpm.TPM_HANDLE;

/** Quotes with one key of a TPM. */
final class TpmQuoter implements Quoter {
    private static final int MAX_ATTEMPTS = 5;
    private static final int MAX_PCRS_PER_READ = 8;

    private final TpmWorker worker;
    private final KeySource source;
    private final AttestationKey publicKey;

    /** Used on the worker's thread alone. */
    private TpmKey key;

    /** Whether a quote failed while the key was loaded. Also the worker's alone. */
    private boolean leftLoaded;

    private TpmQuoter(TpmWorker worker, KeySource source, TpmKey key) {
        this.worker = worker;
        this.source = source;
        this.publicKey = key.publicKey();
        this.key = key;
    }

    static TpmQuoter open(TpmWorker worker, KeySource source) throws IOException {
        return worker.run(connection -> {
            // Shows now, and not at the first quote, that the bank is there.
            readPcrs(connection);
            return new TpmQuoter(worker, source, source.derive(connection));
        });
    }

    @Override
    public Bytes attestationKey() {
        return publicKey.encoded();
    }

    @Override
    public Quote quote(Hash qualifyingData) throws IOException {
        try {
            return worker.run(connection -> quoteWithPcrs(connection, qualifyingData));
        } catch (IOException e) {
            throw new IOException("The TPM gave no quote: " + e.getMessage(), e);
        }
    }

    // A quote holds only the PCRs' digest, and IMA may extend one at any moment: the values are read on both sides.
    private Quote quoteWithPcrs(TpmConnection connection, Hash qualifyingData) throws IOException {
        SortedMap<Integer, Hash> pcrs = readPcrs(connection);
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            QuoteResponse response = quoteOnce(connection, qualifyingData);
            Bytes attest = Bytes.of(response.quoted.toBytes());
            Bytes signature = Bytes.of(new TPMT_SIGNATURE(response.signature).toBytes());
            Hash quoted = check(attest, signature, qualifyingData).pcrDigest();
            if (!quoted.equals(QuoteInfo.digestOf(pcrs))) {
                pcrs = readPcrs(connection);
            }
            if (quoted.equals(QuoteInfo.digestOf(pcrs))) {
                return new Quote(attest, signature, pcrs);
            }
        }
        throw new IOException("its PCRs moved during each of " + MAX_ATTEMPTS + " quotes");
    }

    private QuoteResponse quoteOnce(TpmConnection connection, Hash qualifyingData) throws IOException {
        if (leftLoaded) {
            TpmKey.flushLeftovers(connection);
        }
        leftLoaded = true;
        TPM_HANDLE handle = loadKey(connection);
        QuoteResponse response = connection.call(tpm ->
                tpm.Quote(handle, qualifyingData.bytes(), new TPMS_NULL_SIG_SCHEME(), select(RootOfTrust.QUOTED_PCRS)));
        TpmKey.flush(connection, handle);
        leftLoaded = false;
        return response;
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

    private static SortedMap<Integer, Hash> readPcrs(TpmConnection connection) throws IOException {
        SortedMap<Integer, Hash> pcrs = new TreeMap<>();
        List<Integer> all = RootOfTrust.QUOTED_PCRS;
        for (int from = 0; from < all.size(); from += MAX_PCRS_PER_READ) {
            List<Integer> indexes = all.subList(from, Math.min(all.size(), from + MAX_PCRS_PER_READ));
            PCR_ReadResponse read = connection.call(tpm -> tpm.PCR_Read(select(indexes)));
            if (read.pcrValues == null || read.pcrValues.length != indexes.size()) {
                throw new TpmRefusal(
                        "it has no active SHA-256 PCR bank",
                        "Enable the SHA-256 bank in the firmware's TPM settings, or with tpm2_pcrallocate, and reboot.");
            }
            for (int i = 0; i < indexes.size(); i++) {
                pcrs.put(indexes.get(i), Hash.of(read.pcrValues[i].buffer));
            }
        }
        return pcrs;
    }

    private static TPMS_PCR_SELECTION[] select(List<Integer> indexes) {
        byte[] bitmap = new byte[3];
        for (int index : indexes) {
            bitmap[index / 8] |= (byte) (1 << (index % 8));
        }
        return new TPMS_PCR_SELECTION[] {new TPMS_PCR_SELECTION(TPM_ALG_ID.SHA256, bitmap)};
    }
}
