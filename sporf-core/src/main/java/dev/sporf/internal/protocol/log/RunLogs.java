package dev.sporf.internal.protocol.log;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The logs that a run's attestations refer to, one of each kind. One that the host lacks stays empty. */
public record RunLogs(Map<LogName, ServedLog> byName) {
    public RunLogs {
        Map<LogName, ServedLog> all = new EnumMap<>(LogName.class);
        for (LogName name : LogName.values()) {
            all.put(name, byName.getOrDefault(name, new ServedLog()));
        }
        byName = Collections.unmodifiableMap(all);
    }

    public ServedLog get(LogName name) {
        return Objects.requireNonNull(byName.get(name));
    }
}
