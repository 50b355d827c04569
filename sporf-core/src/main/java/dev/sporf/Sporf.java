package dev.sporf;

import static java.util.Objects.requireNonNullElseGet;

import dev.sporf.internal.epoch.Gate;
import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.machine.measurement.ApplicationLog;
import dev.sporf.internal.machine.measurement.ExposedPasswordException;
import dev.sporf.internal.statics.Scans;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The signing side of a server: its root, keys, epoch loop and proofs. A process needs one. It can be stopped and
 * started again, as around a checkpoint; each start begins a new run with new keys. Safe for any number of threads.
 *
 * <p>Under {@link KeyIsolation#PROCESS} those parts are the daemon's, and this is the connection to it. It then starts
 * also while the daemon is away, and a stop leaves the daemon's run as it is.
 */
public final class Sporf implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Sporf.class);

    private static final Duration LAST_QUOTE_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration MAX_QUOTE_DELAY = Duration.ofSeconds(2);
    private static final int ECDSA_SIGNATURE_BYTES = 64;
    private static final int OTHER_HEADER_BYTES = 1024;

    private final Frontend frontend;
    private final Backend backend;
    private volatile boolean running;
    private boolean drained;
    private @Nullable Scans scans;

    private Sporf(SporfSettings settings, Backend backend) throws IOException {
        this.frontend = Frontend.of(settings, backend);
        this.backend = backend;
    }

    /**
     * Measures the code of this process, and prepares to sign. Nothing is opened until {@link #start}.
     *
     * @param settings how to sign
     * @return an instance that has not started
     * @throws StartException if the class path has settings with a password in them
     * @throws IOException if the class path or the known clients' keys cannot be read
     */
    public static Sporf create(SporfSettings settings) throws IOException {
        try {
            Backend backend = settings.keys().areInDaemon()
                    ? new InDaemon(settings)
                    : new InProcess(settings, ApplicationLog.ofThisProcess());
            return new Sporf(settings, backend);
        } catch (ExposedPasswordException e) {
            throw StartException.of(e);
        }
    }

    /**
     * Stands by, for a server that may have nothing to sign. It measures and opens nothing until {@link #start}, which
     * the first request that must be signed calls by itself. If that fails, the request is treated as in any outage.
     *
     * @param settings how to sign, if it comes to that
     * @return an instance that has not started
     * @throws IOException if the known clients' keys cannot be read
     */
    public static Sporf onDemand(SporfSettings settings) throws IOException {
        ClassLoader loader = requireNonNullElseGet(
                Thread.currentThread().getContextClassLoader(), ClassLoader::getSystemClassLoader);
        Backend backend = settings.keys().areInDaemon()
                ? new InDaemon(settings)
                : new InProcess(settings, () -> ApplicationLog.ofThisProcess(loader));
        Sporf sporf = new Sporf(settings, backend);
        sporf.frontend.gate().openOnDemand(sporf::startForRequest);
        return sporf;
    }

    /**
     * Opens the root and makes the first epoch, so that requests can be signed when this returns. Does nothing if it is
     * running.
     *
     * @throws IOException always a {@link StartException}: if the TPM, the time server, the IMA list or the state
     *     directory cannot be used, or if the daemon and this process refuse each other
     */
    public synchronized void start() throws IOException {
        if (!running) {
            try {
                open();
            } catch (IOException e) {
                throw StartException.of(e);
            }
            running = true;
            frontend.gate().open();
        }
        drained = false;
        frontend.streams().resume();
        frontend.door().open();
    }

    /**
     * Prepares for the web server's shutdown, after which no client can fetch a proof here. Call it first, then shut
     * the server down, and then call {@link #stop}. Sporf signs until that last call.
     *
     * <p>If a shared store is taking the proofs, other nodes will serve them, and this only cuts the open streams.
     * Otherwise the filter answers every new request with 503, on signed and unsigned routes alike, except those for
     * proofs. This then returns once the signed requests under way have ended, and clients have had their seals.
     * {@link #start} undoes it.
     *
     * @param grace how long to wait for the requests under way
     */
    public synchronized void drain(Duration grace) {
        if (!running || drained) {
            return;
        }
        drained = true;
        if (othersServeProofs()) {
            frontend.streams().cutAll();
            return;
        }
        frontend.door().shut();
        // In this order, since a request enters the gate before the door stops counting it.
        if (!Waiting.until(
                () -> frontend.door().routing() == 0 && frontend.gate().inside() == 0, grace)) {
            log.warn(
                    "Sporf stops with requests under way after {} ms. Their clients may get no seal", grace.toMillis());
        }
        frontend.streams().cutAll();
        if (!backend.sealSoFar(LAST_QUOTE_TIMEOUT)) {
            log.warn("Sporf's quote is late, so the clients of the newest responses may get no seal");
        }
        linger();
    }

    /**
     * Stops signing, quotes once more, and erases the keys.
     *
     * <p>Unless {@link #drain} came first, it takes the web server to be up: it refuses new signed requests, waits for
     * those under way, cuts open streams, and lingers after the quote so that clients can fetch their seals.
     */
    public synchronized void stop() {
        frontend.gate().close();
        if (!running) {
            return;
        }
        if (!drained) {
            awaitSignedRequests();
            frontend.streams().cutAll();
        }
        if (!backend.sealAll(LAST_QUOTE_TIMEOUT)) {
            log.warn("Sporf stops without its last quote, so the newest responses cannot be sealed");
        }
        if (!drained) {
            linger();
        }
        stopScans();
        backend.stop();
        running = false;
    }

    /** The same as {@link #stop}. */
    @Override
    public void close() {
        stop();
    }

    /** {@return whether it has started, and not yet stopped} */
    public boolean isRunning() {
        return running;
    }

    /** {@return whether it was made {@link #onDemand}, and has been neither started nor stopped} */
    public boolean isStandingBy() {
        return frontend.gate().awaitsDemand();
    }

    /**
     * Enters code into the application log, now and whenever it changes. Call this before the code runs: every later quote then covers it.
     *
     * @param name the entry's name in policies, which should be the same on every host
     * @param code a jar, another file, or a directory of classes
     * @throws IOException if it cannot be read or is settings with a password in it, or under {@link KeyIsolation#PROCESS}, which has no application log
     */
    public void measure(String name, Path code) throws IOException {
        backend.applicationLog().measure(name, code);
    }

    /**
     * Enters code that is already in memory into the application log, before it runs.
     *
     * @param name the entry's name in policies
     * @param code the very bytes that will run
     * @throws IOException if the log is full, or under {@link KeyIsolation#PROCESS}
     */
    public void measure(String name, byte[] code) throws IOException {
        backend.applicationLog().measure(name, code);
    }

    /**
     * Makes each epoch's quote take this much longer, to try an application against a slow TPM. Seals then come later;
     * responses do not. It holds from the next quote, also across a stop and a start.
     *
     * @param delay from zero, which is the default, to two seconds, which leaves a stop the time for its last quote
     * @throws IllegalArgumentException if it is outside that range
     * @throws IllegalStateException under {@link KeyIsolation#PROCESS}, unless it is zero
     */
    public void delayQuotes(Duration delay) {
        if (delay.isNegative() || delay.compareTo(MAX_QUOTE_DELAY) > 0) {
            throw new IllegalArgumentException(
                    "A quote's delay is " + delay.toMillis() + " ms, but must be from 0 to 2000 ms");
        }
        backend.delayQuotes(delay);
    }

    /**
     * {@return the bytes that a container must allow for the headers of a signed response} That is the signature, which
     * under the paper's schemes takes kilobytes, and a kilobyte for the status line and the usual fields.
     */
    public int responseHeaderSize() {
        int signature = frontend.settings()
                .keys()
                .stock()
                .map(stock -> stock.scheme().signatureLength())
                .orElse(ECDSA_SIGNATURE_BYTES);
        return (signature + 2) / 3 * 4 + OTHER_HEADER_BYTES;
    }

    /** {@return how it is doing now} */
    public SporfStatus status() {
        return new SporfStatus(frontend);
    }

    Frontend frontend() {
        return frontend;
    }

    synchronized void attest(Scans ofFiles) throws IOException {
        if (scans != null) {
            throw new IllegalStateException("Sporf already has its static files. Add them all to one builder");
        }
        if (running) {
            ofFiles.start();
        }
        scans = ofFiles;
    }

    private synchronized void startForRequest() {
        try {
            if (isStandingBy()) {
                start();
            }
        } catch (IOException e) {
            log.error("A route must be signed, but Sporf cannot start: {}", e.getMessage());
        }
    }

    private void open() throws IOException {
        if (scans != null) {
            scans.start();
        }
        try {
            backend.start(frontend.gate());
        } catch (IOException | RuntimeException e) {
            stopScans();
            throw e;
        }
    }

    private boolean othersServeProofs() {
        if (frontend.settings().sharedStore().isEmpty()) {
            return false;
        }
        LoopStatus status = backend.status();
        return status.outage().isEmpty() && status.store().trouble().isEmpty();
    }

    private void awaitSignedRequests() {
        Gate gate = frontend.gate();
        if (!Waiting.until(() -> gate.inside() == 0, frontend.settings().web().drainTimeout())) {
            log.warn("Sporf stops with {} signed requests under way (sporf.drain-timeout)", gate.inside());
        }
    }

    private void linger() {
        if (backend.retainsResponses()) {
            frontend.linger().await();
        }
    }

    private void stopScans() {
        if (scans != null) {
            scans.stop();
        }
    }
}
