package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import tss.tpm.PCR_ReadResponse;
import tss.tpm.TPMS_PCR_SELECTION;
import tss.tpm.TPM_ALG_ID;

/** Values of the SHA-256 bank, as they were when read. */
record PcrBank(SortedMap<Integer, Hash> values) {
    private static final int MAX_PCRS_PER_READ = 8;

    static PcrBank read(TpmConnection connection) throws IOException {
        SortedMap<Integer, Hash> values = new TreeMap<>();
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
                values.put(indexes.get(i), Hash.of(read.pcrValues[i].buffer));
            }
        }
        return new PcrBank(values);
    }

    PcrBank withIma(Hash head) {
        SortedMap<Integer, Hash> changed = new TreeMap<>(values);
        changed.put(LogEntry.IMA_PCR, head);
        return new PcrBank(changed);
    }

    PcrBank withoutIma() {
        SortedMap<Integer, Hash> others = new TreeMap<>(values);
        others.remove(LogEntry.IMA_PCR);
        return new PcrBank(others);
    }

    boolean isQuotedIn(QuoteInfo quote) {
        return QuoteInfo.digestOf(values).equals(quote.pcrDigest());
    }

    TPMS_PCR_SELECTION[] selection() {
        return select(values.keySet());
    }

    private static TPMS_PCR_SELECTION[] select(Collection<Integer> indexes) {
        byte[] bitmap = new byte[3];
        for (int index : indexes) {
            bitmap[index / 8] |= (byte) (1 << (index % 8));
        }
        return new TPMS_PCR_SELECTION[] {new TPMS_PCR_SELECTION(TPM_ALG_ID.SHA256, bitmap)};
    }
}
