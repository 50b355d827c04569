package dev.sporf.verifier.internal.fetch;

import java.util.concurrent.ThreadFactory;

/** Makes the threads that all clients share. */
final class Daemons {
    private Daemons() {}

    static ThreadFactory named(String name) {
        return task -> {
            // It outlives its first caller, so it must not hold that caller's thread locals or class loader.
            Thread thread = new Thread(null, task, name, 0, false);
            thread.setContextClassLoader(Daemons.class.getClassLoader());
            thread.setDaemon(true);
            return thread;
        };
    }
}
