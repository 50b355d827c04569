package dev.sporf.internal.protocol.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Sha256;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The crypto-agile format of the TCG's PC Client Platform Firmware Profile, of which only SHA-256 is kept. */
final class BootLogFormat {
    private static final int NO_ACTION = 3;
    private static final int SHA_256 = 0xb;
    private static final int SHA_1_LENGTH = 20;
    private static final int PCRS = 24;
    private static final int BANKS_AT = 24;
    private static final String SIGNATURE = "Spec ID Event03\0";
    private static final String LOCALITY = "StartupLocality\0";
    private static final String NO_BANK =
            " no SHA-256 digests. Switch the TPM's SHA-256 bank on in the firmware, and boot through UEFI";

    private BootLogFormat() {}

    static BootLog read(byte[] bytes) {
        if (bytes.length > BootLog.MAX_BYTES) {
            throw new MalformedException("a boot log may have at most " + BootLog.MAX_BYTES + " bytes");
        }
        ByteBuffer in = littleEndian(bytes);
        int start = 0;
        try {
            Map<Integer, Integer> banks = readHeader(in);
            List<BootEvent> events = new ArrayList<>();
            int locality = 0;
            while (in.hasRemaining()) {
                start = in.position();
                int pcr = in.getInt();
                int type = in.getInt();
                Optional<Hash> digest = readDigests(in, banks);
                byte[] data = take(in, in.getInt());
                if (type != NO_ACTION) {
                    if (pcr < 0 || pcr >= PCRS || digest.isEmpty()) {
                        throw new MalformedException("the event at byte " + start + " has "
                                + (digest.isEmpty() ? "no SHA-256 digest" : "no PCR from 0 to 23"));
                    }
                    events.add(new BootEvent(pcr, type, digest.get(), Bytes.of(data)));
                } else if (data.length == LOCALITY.length() + 1 && startsWith(data, LOCALITY)) {
                    locality = data[LOCALITY.length()] & 0xff;
                }
            }
            return new BootLog(locality, events);
        } catch (BufferUnderflowException e) {
            throw new MalformedException("the event at byte " + start + " is cut short, or this is no boot log", e);
        }
    }

    static byte[] write(int locality, List<BootEvent> events) {
        int room = events.stream().mapToInt(event -> 50 + event.data().length()).sum();
        ByteBuffer out = littleEndian(new byte[room + 256]);
        out.putInt(0).putInt(NO_ACTION).put(new byte[SHA_1_LENGTH]).putInt(BANKS_AT + 9);
        // A client platform, version 2.0 with 64-bit addresses, one bank, and no vendor's data.
        out.put(SIGNATURE.getBytes(ISO_8859_1)).putInt(0).put(new byte[] {0, 2, 0, 2});
        out.putInt(1).putChar((char) SHA_256).putChar((char) Sha256.LENGTH).put((byte) 0);
        if (locality != 0) {
            byte[] data = (LOCALITY + (char) locality).getBytes(ISO_8859_1);
            write(out, new BootEvent(0, NO_ACTION, Hash.ZERO, Bytes.of(data)));
        }
        events.forEach(event -> write(out, event));
        out.flip();
        return take(out, out.remaining());
    }

    private static void write(ByteBuffer out, BootEvent event) {
        out.putInt(event.pcr()).putInt(event.type()).putInt(1).putChar((char) SHA_256);
        out.put(event.digest().bytes()).putInt(event.data().length());
        out.put(event.data().toArray());
    }

    /** The length of each bank's digests, by its algorithm. */
    private static Map<Integer, Integer> readHeader(ByteBuffer in) {
        in.getInt();
        int type = in.getInt();
        take(in, SHA_1_LENGTH);
        byte[] data = take(in, in.getInt());
        if (type != NO_ACTION || !startsWith(data, SIGNATURE)) {
            throw new MalformedException("the log is in the old SHA-1 format, with" + NO_BANK);
        }
        ByteBuffer header = littleEndian(data);
        take(header, BANKS_AT);
        Map<Integer, Integer> banks = new HashMap<>();
        for (long left = Integer.toUnsignedLong(header.getInt()); left > 0; left--) {
            banks.put((int) header.getChar(), (int) header.getChar());
        }
        if (banks.getOrDefault(SHA_256, 0) != Sha256.LENGTH) {
            throw new MalformedException("the log has" + NO_BANK);
        }
        return banks;
    }

    private static Optional<Hash> readDigests(ByteBuffer in, Map<Integer, Integer> banks) {
        Optional<Hash> found = Optional.empty();
        for (long left = Integer.toUnsignedLong(in.getInt()); left > 0; left--) {
            int algorithm = in.getChar();
            Integer length = banks.get(algorithm);
            if (length == null || (algorithm == SHA_256 && found.isPresent())) {
                throw new MalformedException("the digest at byte " + (in.position() - 2)
                        + " is repeated, or of a bank that the log's header does not list");
            }
            byte[] digest = take(in, length);
            found = algorithm == SHA_256 ? Optional.of(Hash.of(digest)) : found;
        }
        return found;
    }

    private static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] taken = new byte[length];
        in.get(taken);
        return taken;
    }

    private static boolean startsWith(byte[] data, String text) {
        return new String(data, ISO_8859_1).startsWith(text);
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
