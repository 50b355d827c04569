package dev.sporf.internal.protocol.log;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/** The kinds of log that a run can have, in the order that a verifier appraises them. */
public enum LogName {
    IMA("ima", OptionalInt.of(LogEntry.IMA_PCR), "Check sporf.ima.log on that machine"),
    APPLICATION("application", OptionalInt.empty(), "Check that machine's start-up log");

    private final String wireName;
    private final OptionalInt pcr;
    private final String adviceIfAbsent;

    LogName(String wireName, OptionalInt pcr, String adviceIfAbsent) {
        this.wireName = wireName;
        this.pcr = pcr;
        this.adviceIfAbsent = adviceIfAbsent;
    }

    public static Optional<LogName> find(String wireName) {
        return Arrays.stream(values())
                .filter(log -> log.wireName.equals(wireName))
                .findFirst();
    }

    /**
     * The PCR that holds this log's head; a machine may lack such a log. Without one, every attestation states the
     * head, and the quote's qualifying data must bind it.
     */
    public OptionalInt pcr() {
        return pcr;
    }

    String adviceIfAbsent() {
        return adviceIfAbsent;
    }

    @Override
    public String toString() {
        return wireName;
    }
}
