package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogReader;
import dev.sporf.internal.protocol.wire.Encoder;
import java.util.Arrays;

/** IMA entries as a badly set-up kernel writes them. */
public final class WeakEntries {
    /** The PCR, the template's hash and the name {@code ima-ng}. */
    private static final int HEAD_BYTES = 34;

    private WeakEntries() {}

    /** As under {@code ima_hash=sha1}. */
    public static LogEntry sha1(String name) {
        byte[] data = new Encoder()
                .raw(field(("sha1:\0" + "x".repeat(20)).getBytes(UTF_8)))
                .raw(field((name + "\0").getBytes(UTF_8)))
                .toArray();
        byte[] head = Arrays.copyOf(TestKernel.entry(name).bytes(), HEAD_BYTES);
        return new LogReader(new Encoder().raw(head).raw(field(data)).toArray()).next();
    }

    public static LogEntry violation(String name) {
        byte[] entry = TestKernel.entry(name).bytes();
        Arrays.fill(entry, 4, 24, (byte) 0);
        return new LogReader(entry).next();
    }

    private static byte[] field(byte[] bytes) {
        return new Encoder().u32(Integer.reverseBytes(bytes.length)).raw(bytes).toArray();
    }
}
