package dev.sporf.testing;

import dev.sporf.internal.machine.root.SoftwareKey;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A software quoter with a new key, whose PCRs, counts and failures a test chooses. */
public final class TestQuoter implements Quoter {
    private final SoftwareKey key = SoftwareKey.generate();
    private final SortedMap<Integer, Hash> pcrs = new TreeMap<>();
    private long resetCount;
    private long restartCount;
    private boolean failing;
    private int quotes;
    private Runnable duringQuote = () -> {};

    /** Starts with PCRs 0 to 10, all zero. */
    public TestQuoter() {
        IntStream.rangeClosed(0, 10).forEach(index -> pcrs.put(index, Hash.ZERO));
    }

    public synchronized void setPcr(int index, Hash value) {
        pcrs.put(index, value);
    }

    public synchronized void removePcr(int index) {
        pcrs.remove(index);
    }

    public synchronized void extend(int index, Hash digest) {
        pcrs.put(index, Sha256.of(pcrs.getOrDefault(index, Hash.ZERO).bytes(), digest.bytes()));
    }

    public synchronized void setCounts(long resetCount, long restartCount) {
        this.resetCount = resetCount;
        this.restartCount = restartCount;
    }

    public synchronized void setFailing(boolean failing) {
        this.failing = failing;
    }

    /** What happens while a slow chip would be at work. */
    public synchronized void duringQuote(Runnable meanwhile) {
        duringQuote = meanwhile;
    }

    /** How many quotes it has made. */
    public synchronized int quotes() {
        return quotes;
    }

    @Override
    public Bytes attestationKey() {
        return key.publicKey();
    }

    @Override
    public synchronized Quote quote(Hash qualifyingData) throws IOException {
        if (failing) {
            throw new IOException("The test's TPM is failing");
        }
        quotes++;
        duringQuote.run();
        return key.quote(qualifyingData, pcrs, resetCount, restartCount);
    }
}
