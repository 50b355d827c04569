package dev.sporf.internal.paper.stock;

import dev.sporf.internal.Threads;
import dev.sporf.internal.paper.scheme.LongTermKey;
import dev.sporf.internal.paper.scheme.SchemeName;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Waits for a long-term key, and keeps saying so: safe primes can take minutes, which would look like a hang. */
final class PrimeSearch {
    private PrimeSearch() {}

    static LongTermKey await(
            SchemeName scheme, Supplier<LongTermKey> search, Duration reportEvery, Consumer<String> report) {
        report.accept("Sporf is making a long-term key for " + scheme + ", and signs nothing until it has one."
                + (scheme.isPaperProfile() ? "" : " Its safe primes are found by chance, which can take minutes."));
        CompletableFuture<LongTermKey> key =
                CompletableFuture.supplyAsync(search, task -> Threads.start("sporf-primes", task));
        long start = System.nanoTime();
        while (true) {
            try {
                return key.get(reportEvery.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException stillSearching) {
                long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
                report.accept(
                        "Sporf is still searching for the safe primes of " + scheme + ", after " + seconds + " s");
            } catch (ExecutionException e) {
                throw new IllegalStateException(
                        "Cannot make a long-term key for " + scheme + ": " + e.getCause(), e.getCause());
            } catch (InterruptedException e) {
                var unused = key.thenAccept(LongTermKey::close);
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while making a long-term key for " + scheme, e);
            }
        }
    }
}
