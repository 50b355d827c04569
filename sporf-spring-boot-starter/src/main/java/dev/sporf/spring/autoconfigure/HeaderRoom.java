package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Stops start-up when the container could not send a signature, since every signed response would then fail. */
final class HeaderRoom {
    private static final int KILOBYTE = 1024;

    /** The other fields of a response need room too. */
    private static final int SPARE_KILOBYTES = 4;

    private HeaderRoom() {}

    /** Checks the container's limit, in bytes, which this property sets. */
    static void require(Sporf sporf, int limit, String property) {
        int needed = sporf.responseHeaderSize();
        if (limit < needed) {
            String remedy = "Set " + property + "=" + (needed / KILOBYTE + SPARE_KILOBYTES) + "KB";
            throw new TooSmall(
                    "A response signed with this sporf.keys.scheme needs " + needed + " bytes of headers, but "
                            + property + " allows " + limit + ".",
                    remedy + ", or choose a scheme with shorter signatures.");
        }
    }

    static final class TooSmall extends IllegalStateException {
        private static final long serialVersionUID = 1L;

        private final String problem;
        private final String remedy;

        TooSmall(String problem, String remedy) {
            super(problem + " " + remedy);
            this.problem = problem;
            this.remedy = remedy;
        }
    }

    /** Explains it in place of the container's stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<TooSmall> {
        @Override
        protected FailureAnalysis analyze(Throwable rootFailure, TooSmall failure) {
            return new FailureAnalysis("Sporf cannot start. " + failure.problem, failure.remedy, failure);
        }
    }
}
