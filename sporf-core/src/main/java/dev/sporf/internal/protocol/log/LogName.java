package dev.sporf.internal.protocol.log;

import java.util.Arrays;
import java.util.Optional;

/** The two logs of a run, in the order that a verifier appraises them. */
public enum LogName {
    IMA("ima"),
    APPLICATION("application");

    private final String wireName;

    LogName(String wireName) {
        this.wireName = wireName;
    }

    public static Optional<LogName> find(String wireName) {
        return Arrays.stream(values())
                .filter(log -> log.wireName.equals(wireName))
                .findFirst();
    }

    @Override
    public String toString() {
        return wireName;
    }
}
