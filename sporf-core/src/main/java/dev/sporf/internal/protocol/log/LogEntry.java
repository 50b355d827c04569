package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a log. A replay authenticates its template data and nothing else: not its PCR, not its template's name,
 * and nothing at all of a violation.
 */
public final class LogEntry {
    /** The PCR that IMA extends. */
    public static final int IMA_PCR = 10;

    static final int TEMPLATE_HASH_LENGTH = 20;

    private static final int MAX_NAME_BYTES = 4096;
    private static final Hash VIOLATION = Hash.parse("ff".repeat(Sha256.LENGTH));
    private static final TemplateData UNREADABLE = new TemplateData("", "", List.of());

    private final int pcr;
    private final byte[] templateHash;
    private final byte[] templateName;
    private final byte[] data;
    private final TemplateData fields;

    /** Takes over the arrays. */
    LogEntry(int pcr, byte[] templateHash, byte[] templateName, byte[] data) {
        this.pcr = pcr;
        this.templateHash = templateHash;
        this.templateName = templateName;
        this.data = data;
        this.fields = isZero(templateHash) ? parseIfPossible(data) : TemplateData.parse(data);
    }

    /** An entry as the kernel's {@code ima-ng} template would write it. */
    public static LogEntry of(String name, Hash digest) {
        byte[] nameBytes = name.getBytes(UTF_8);
        if (name.isEmpty() || name.indexOf('\0') >= 0 || nameBytes.length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("A measurement's name has 1 to " + MAX_NAME_BYTES
                    + " bytes, none of them zero: \"" + Text.printable(name) + "\"");
        }
        byte[] data = TemplateData.encode("sha256", digest.bytes(), nameBytes, List.of());
        return new LogEntry(IMA_PCR, Bank.SHA1.hash(data), "ima-ng".getBytes(US_ASCII), data);
    }

    /** An entry as the kernel's {@code ima-buf} template would write it, with the bytes as its third field. */
    public static LogEntry ofBuffer(String name, byte[] buffer) {
        byte[] data = TemplateData.encode("sha256", Sha256.of(buffer).bytes(), name.getBytes(UTF_8), List.of(buffer));
        return new LogEntry(IMA_PCR, Bank.SHA1.hash(data), "ima-buf".getBytes(US_ASCII), data);
    }

    public int pcr() {
        return pcr;
    }

    /** Whether the kernel could not measure the file reliably. The name and digest are then only hints. */
    public boolean isViolation() {
        return isZero(templateHash);
    }

    /** For display only. */
    public String templateName() {
        return new String(templateName, UTF_8);
    }

    public String name() {
        return fields.name();
    }

    /** The digest as a policy lists it, such as {@code sha256:<hex>}. */
    public String digest() {
        return fields.digest();
    }

    /** What follows the digest and the name, such as a file's signature or a measured buffer. */
    public List<Bytes> furtherFields() {
        return fields.furtherFields();
    }

    /** What the kernel extends the SHA-256 bank with. */
    public Hash measurement() {
        return isViolation() ? VIOLATION : Sha256.of(data);
    }

    /** The head of a log after this entry, given the head before it. */
    public Hash extend(Hash head) {
        return Sha256.of(head.bytes(), measurement().bytes());
    }

    /** The entry in the binary format. */
    public byte[] bytes() {
        return new Encoder()
                .u32(Integer.reverseBytes(pcr))
                .raw(templateHash)
                .raw(TemplateData.prefixed(templateName))
                .raw(TemplateData.prefixed(data))
                .toArray();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LogEntry that && Arrays.equals(bytes(), that.bytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(data);
    }

    @Override
    public String toString() {
        return Text.printable((isViolation() ? "violation" : digest()) + " " + name());
    }

    static boolean isZero(byte[] templateHash) {
        return Arrays.equals(templateHash, new byte[templateHash.length]);
    }

    /** Anyone may have rewritten a violation's data, so its shape must not decide anything either. */
    private static TemplateData parseIfPossible(byte[] data) {
        try {
            return TemplateData.parse(data);
        } catch (MalformedException e) {
            return UNREADABLE;
        }
    }
}
