package dev.sporf.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Collects what slf4j-simple prints. */
final class Logs {
    private Logs() {}

    interface Action {
        void run() throws Exception;
    }

    static String during(Action action) throws Exception {
        PrintStream original = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setErr(original);
        }
        return log.toString(UTF_8);
    }
}
