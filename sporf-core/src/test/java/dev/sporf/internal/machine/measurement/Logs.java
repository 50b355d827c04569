package dev.sporf.internal.machine.measurement;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.log.ServedLog;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** Lists for tests: captured from Debian kernels, or made up. */
public final class Logs {
    public static final Hash DIGEST = Sha256.of(new byte[] {1});

    private Logs() {}

    /** From Linux 6.12: ima-sig and ima-buf entries, odd names and two violations. */
    public static byte[] captured(String form) throws IOException {
        try (InputStream in = requireNonNull(Logs.class.getResourceAsStream(form + "_runtime_measurements"))) {
            return in.readAllBytes();
        }
    }

    public static LogEntry entry(String name) {
        return LogEntry.of(name, DIGEST);
    }

    public static byte[] bytes(LogEntry... entries) {
        Encoder out = new Encoder();
        Stream.of(entries).forEach(entry -> out.raw(entry.bytes()));
        return out.toArray();
    }

    static Hash head(LogEntry... entries) {
        return new MeasurementList(List.of(entries)).head();
    }

    static List<LogEntry> entries(ServedLog log) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        log.writeTo(out, 0, log.count());
        return MeasurementList.read(out.toByteArray()).entries();
    }
}
