package dev.sporf.benchmarks.gatling;

import io.gatling.app.Gatling;
import java.util.prefs.Preferences;

/** Starts Gatling without its version check, and reports a failed run in one line. */
final class Launcher {
    private Launcher() {}

    public static void main(String[] args) {
        skipVersionCheck();
        try {
            Gatling.main(args);
        } catch (Throwable e) {
            report(e);
            System.exit(1);
        }
    }

    /**
     * Gatling asks Maven Central for its latest release and has no setting against that, but it does not ask again
     * soon after a try, so this records one that never grows old. The script gives this JVM preferences of its own.
     */
    private static void skipVersionCheck() {
        Preferences lastCheck = Preferences.userRoot().node("/io/gatling/latestVersion");
        lastCheck.putLong("lastCheckTimestamp", Long.MAX_VALUE);
        lastCheck.putBoolean("lastCheckSuccess", false);
    }

    private static void report(Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof RunFailure) {
                System.err.println("FAILED: " + cause.getMessage());
                return;
            }
        }
        thrown.printStackTrace();
    }
}
