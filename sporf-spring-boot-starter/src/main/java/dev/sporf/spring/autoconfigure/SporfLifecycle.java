package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.context.SmartLifecycle;

/**
 * Starts and stops Sporf with the context, and so around a CRaC checkpoint too. Sporf must both start and stop before
 * the web server does, and phases stop in reverse, so it takes one of these on each side of the web server's.
 */
final class SporfLifecycle implements SmartLifecycle {
    // Boot starts the web server at DEFAULT_PHASE - 2048, and begins its graceful shutdown at DEFAULT_PHASE - 1024.
    private static final int BELOW_WEB_SERVER = DEFAULT_PHASE - 4096;
    private static final int ABOVE_WEB_SERVER = DEFAULT_PHASE - 512;

    private final Sporf sporf;
    private final int phase;

    private SporfLifecycle(Sporf sporf, int phase) {
        this.sporf = sporf;
        this.phase = phase;
    }

    static SporfLifecycle beforeWebServerStarts(Sporf sporf) {
        return new SporfLifecycle(sporf, BELOW_WEB_SERVER);
    }

    static SporfLifecycle beforeWebServerStops(Sporf sporf) {
        return new SporfLifecycle(sporf, ABOVE_WEB_SERVER);
    }

    @Override
    public void start() {
        try {
            sporf.start();
        } catch (IOException e) {
            throw new StartFailure(e);
        }
    }

    @Override
    public void stop() {
        sporf.stop();
    }

    @Override
    public boolean isRunning() {
        return sporf.isRunning();
    }

    @Override
    public int getPhase() {
        return phase;
    }

    /** Lets the failure analyzer tell Sporf's I/O failures from anyone else's. */
    static final class StartFailure extends UncheckedIOException {
        private static final long serialVersionUID = 1L;

        StartFailure(IOException cause) {
            super(cause.getMessage(), cause);
        }
    }
}
