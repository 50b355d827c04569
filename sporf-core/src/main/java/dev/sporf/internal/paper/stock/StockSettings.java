package dev.sporf.internal.paper.stock;

import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import java.time.Duration;
import java.util.function.Function;

/**
 * How the one-time keys of one of the paper's schemes are made and handed out.
 *
 * @param capacity how many are kept, the leased ones included
 * @param refillBelow the percentage of the capacity under which workers that have filled the pool begin again
 * @param maxWait how long a request waits for one
 * @param maxLease the most keys in one lease; 0 if there are no leases
 * @param generator makes each run's long-term key
 */
public record StockSettings(
        SchemeName scheme,
        int workers,
        int capacity,
        int refillBelow,
        Duration maxWait,
        int maxLease,
        Function<SchemeName, LongTermKey> generator) {}
