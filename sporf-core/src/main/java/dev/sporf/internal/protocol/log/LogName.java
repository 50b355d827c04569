package dev.sporf.internal.protocol.log;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The kinds of log that a run can have, in the order that a verifier appraises them. */
public enum LogName {
    /** One entry, which holds the firmware's log. Its stated head only names it: the PCRs vouch for its events. */
    BOOT("boot", OptionalInt.empty(), "Check sporf.boot.log, and that machine's start-up log"),
    IMA("ima", OptionalInt.of(LogEntry.IMA_PCR), "Check sporf.ima.log on that machine"),
    APPLICATION("application", OptionalInt.empty(), "Check that machine's start-up log");

    /** Those whose entries are each a name and a digest, for a baseline to allow. */
    public static final List<LogName> OF_CODE = List.of(IMA, APPLICATION);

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
     * The PCR that holds this log's head; a machine may lack such a log. Without one, the attestation states the
     * head. The quote's qualifying data binds that of the application log, which every machine has.
     */
    public OptionalInt pcr() {
        return pcr;
    }

    public String adviceIfAbsent() {
        return adviceIfAbsent;
    }

    @Override
    public String toString() {
        return wireName;
    }
}
