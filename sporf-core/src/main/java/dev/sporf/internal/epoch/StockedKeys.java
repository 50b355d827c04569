package dev.sporf.internal.epoch;

import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.machine.time.TimeReading;
import dev.sporf.internal.paper.stock.KeyStock;
import java.util.List;
import java.util.Optional;

/** The keys of one of the paper's schemes, in which each one-time key is a leaf. None is ever made in line. */
record StockedKeys(KeyStock stock) implements RunKeys {
    @Override
    public String algorithm() {
        return stock.algorithm();
    }

    @Override
    public String engine() {
        return stock.engine();
    }

    @Override
    public PoolStatus pool() {
        return new PoolStatus(
                stock.available(),
                stock.settings().capacity(),
                0,
                Optional.empty(),
                stock.protection().toString());
    }

    @Override
    public void enter(long nowMillis, long nowNanos) {
        stock.enter(nowMillis, nowNanos);
    }

    @Override
    public QuotedKeys quoted(TimeReading time) {
        stock.quoted(time);
        return new QuotedKeys(stock.proofs(), List.of(), stock, time);
    }

    @Override
    public boolean awaitsQuote() {
        return stock.awaitsQuote();
    }

    @Override
    public boolean forgetExpired(long nowNanos) {
        return stock.forgetExpired(nowNanos);
    }

    @Override
    public void close() {
        stock.close();
    }
}
