package dev.sporf.verifier.internal.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.internal.protocol.wire.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A 64-bit EFI program, in the format PE32+: a boot loader, a kernel or a unified kernel image. */
public final class PeImage {
    private static final int CHECKSUM = 64;
    private static final int CERTIFICATE_ENTRY = 144;
    private static final int SECTION_BYTES = 40;

    /** {@code size} bytes of the file from {@code offset}, of which {@code virtualSize} are its content. It is loaded at {@code address}. */
    public record Section(String name, long virtualSize, long address, long offset, long size) {}

    private final ByteBuffer file;
    private final long optionalHeader;
    private final List<Section> sections = new ArrayList<>();

    /**
     * Reads the array in place.
     *
     * @throws MalformedException if it is no such program
     */
    public PeImage(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long header = u32(0x3c);
        optionalHeader = header + 24;
        if (u16(0) != 0x5a4d || u32(header) != 0x4550 || u16(optionalHeader) != 0x20b) {
            throw notOne();
        }
        long table = optionalHeader + u16(header + 20);
        for (int i = 0; i < u16(header + 6); i++) {
            long row = table + (long) i * SECTION_BYTES;
            String name = ISO_8859_1.decode(part(row, row + 8)).toString().replace("\0", "");
            sections.add(new Section(name, u32(row + 8), u32(row + 12), u32(row + 20), u32(row + 16)));
        }
    }

    public List<Section> sections() {
        return List.copyOf(sections);
    }

    /** What a program finds of a section in memory. */
    public byte[] content(Section section) {
        if (section.virtualSize() > section.size()) {
            throw new MalformedException(
                    "its section " + Text.printable(section.name()) + " is longer in memory than in the file");
        }
        ByteBuffer part = part(section.offset(), section.offset() + section.virtualSize());
        byte[] content = new byte[part.remaining()];
        part.get(content);
        return content;
    }

    /** What firmware and shim measure: all of the file but its checksum and its signatures. */
    public Hash authenticode() {
        MessageDigest digest = Sha256.newDigest();
        long hashed = u32(optionalHeader + 60);
        long entry = optionalHeader + CERTIFICATE_ENTRY;
        boolean hasEntry = u32(optionalHeader + 108) > 4;
        digest.update(part(0, optionalHeader + CHECKSUM));
        digest.update(part(optionalHeader + CHECKSUM + 4, hasEntry ? entry : hashed));
        if (hasEntry) {
            digest.update(part(entry + 8, hashed));
        }
        long end = file.limit() - (hasEntry ? u32(entry + 4) : 0);
        for (Section section : sections.stream()
                .filter(section -> section.size() > 0)
                .sorted(Comparator.comparingLong(Section::offset))
                .toList()) {
            hashed += section.size();
            if (hashed > end) {
                throw notOne();
            }
            digest.update(part(section.offset(), section.offset() + section.size()));
        }
        digest.update(part(hashed, end));
        return Hash.finish(digest);
    }

    private int u16(long at) {
        return part(at, at + 2).getChar();
    }

    private long u32(long at) {
        return Integer.toUnsignedLong(part(at, at + 4).getInt());
    }

    private ByteBuffer part(long from, long to) {
        if (from > to || to > file.limit()) {
            throw notOne();
        }
        return file.slice((int) from, (int) (to - from)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static MalformedException notOne() {
        return new MalformedException("it is not a 64-bit EFI program, or is cut short");
    }
}
