package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Starts Sporf before the web server and stops it after, with the context, and so around a CRaC checkpoint too. */
final class SporfLifecycle implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(SporfLifecycle.class);

    // Boot starts and stops the web server at DEFAULT_PHASE - 2048.
    private static final int BELOW_WEB_SERVER = DEFAULT_PHASE - 4096;

    private final Sporf sporf;
    private final SignerDemand demand;

    SporfLifecycle(Sporf sporf, SignerDemand demand) {
        this.sporf = sporf;
        this.demand = demand;
    }

    @Override
    public void start() {
        if (sporf.isStandingBy() && !demand.hasArisen()) {
            log.info("Sporf finds nothing to sign, and starts no signer unless a route asks for one");
            return;
        }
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
