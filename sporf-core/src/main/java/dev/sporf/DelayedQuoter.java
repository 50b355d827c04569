package dev.sporf;

import dev.sporf.internal.protocol.quote.ImaHeads;
import dev.sporf.internal.protocol.quote.Quote;
import dev.sporf.internal.protocol.quote.Quoter;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Takes longer over each quote, as a slow TPM does. The TPM itself stays free for other keys meanwhile. */
record DelayedQuoter(Quoter quoter, Supplier<Duration> delay) implements Quoter {
    @Override
    public Bytes attestationKey() {
        return quoter.attestationKey();
    }

    @Override
    public Quote quote(Hash qualifyingData) throws IOException {
        pause();
        return quoter.quote(qualifyingData);
    }

    @Override
    public Quote quote(Hash qualifyingData, ImaHeads heads) throws IOException {
        pause();
        return quoter.quote(qualifyingData, heads);
    }

    private void pause() throws InterruptedIOException {
        try {
            TimeUnit.NANOSECONDS.sleep(delay.get().toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while a quote was delayed");
        }
    }
}
