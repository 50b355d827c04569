package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.context.SmartLifecycle;

/** Starts Sporf before the web server and stops it after, with the context, and so around a CRaC checkpoint too. */
final class SporfLifecycle implements SmartLifecycle {
    // Boot starts and stops the web server at DEFAULT_PHASE - 2048.
    private static final int BELOW_WEB_SERVER = DEFAULT_PHASE - 4096;

    private final Sporf sporf;

    SporfLifecycle(Sporf sporf) {
        this.sporf = sporf;
    }

    @Override
    public void start() {
        try {
            sporf.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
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
        return BELOW_WEB_SERVER;
    }
}
