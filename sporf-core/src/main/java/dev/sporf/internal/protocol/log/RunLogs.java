package dev.sporf.internal.protocol.log;

/** The logs that a run's attestations refer to. On a host without IMA, that log stays empty. */
public record RunLogs(ServedLog ima, ServedLog application) {
    public ServedLog get(LogName name) {
        return name == LogName.IMA ? ima : application;
    }
}
