package dev.sporf.internal.machine.root;

import dev.sporf.internal.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs operations on a TPM one at a time, on a thread of its own so that a caller can give up on one. Each operation
 * has a new connection: swtpm serves one at a time, and a failure then leaves nothing to repair.
 */
final class TpmWorker implements AutoCloseable {
    interface Operation<T> {
        T run(TpmConnection tpm) throws IOException;
    }

    private final TpmAddress address;
    private final EndorsementPassword password;
    private final Duration timeout;
    private final ThreadPoolExecutor thread =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.named("sporf-tpm"));

    TpmWorker(TpmAddress address, EndorsementPassword password, Duration timeout) {
        this.password = password;
        this.address = address;
        this.timeout = timeout;
    }

    TpmAddress address() {
        return address;
    }

    <T> T run(Operation<T> operation) throws IOException {
        return run(operation, timeout);
    }

    <T> T run(Operation<T> operation, Duration patience) throws IOException {
        try {
            return resultOf(thread.submit(() -> connectAndRun(operation)), patience);
        } catch (RejectedExecutionException | CancellationException e) {
            throw new IOException("the TPM has been closed", e);
        }
    }

    private <T> T connectAndRun(Operation<T> operation) throws IOException {
        try (ByteChannel channel = address.connect()) {
            return operation.run(new TpmConnection(channel, password));
        }
    }

    private <T> T resultOf(Future<T> result, Duration patience) throws IOException {
        try {
            return result.get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure && failure.getMessage() != null) {
                throw failure;
            }
            throw new IOException(String.valueOf(e.getCause()), e);
        } catch (TimeoutException e) {
            abandon(result);
            throw new IOException("it did not answer within " + patience.toMillis() + " ms", e);
        } catch (InterruptedException e) {
            abandon(result);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for the TPM");
        }
    }

    // The interrupt closes a socket. A device file is left to the driver's own time-out.
    private void abandon(Future<?> result) {
        result.cancel(true);
        thread.purge();
    }

    @Override
    public void close() {
        thread.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
        try {
            thread.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
