package dev.sporf.verifier.internal.listing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.MeasurementList;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the lists that other tools keep, telling their formats apart by content.
 *
 * @param directory the one on the host that relative names start from
 */
public record Importer(Optional<String> directory, boolean allowSha1) {
    // Each also matches below a title or a comment, so that the right reader is the one to complain.
    private static final Pattern IMA_LINE = Pattern.compile("(?md)^\\h*+[0-9]{1,2}\\h++\\p{XDigit}{40,128}\\h");
    private static final Pattern JSON_LINE = Pattern.compile("(?md)^\\h*+\\{");

    /**
     * Adds what one file lists.
     *
     * @throws MalformedException naming the place that does not parse
     */
    public void read(byte[] saved, Listing into) {
        if (isBinary(saved)) {
            readIma(saved, into);
            return;
        }
        // A file's name need not be UTF-8, and a log reads such a name in the same way.
        String text = new String(SavedText.toUtf8(saved), UTF_8);
        if (text.isBlank()) {
            throw new MalformedException("it is empty");
        } else if (holds(text, IMA_LINE)) {
            readIma(text.contains("\n") ? saved : text.replace('\r', '\n').getBytes(UTF_8), into);
        } else if (holds(text, JSON_LINE)) {
            new KeylimePolicy(into, allowSha1).read(Json.parse(SavedText.decode(saved)));
        } else {
            new ChecksumList(into, directory, allowSha1).read(text);
        }
    }

    private void readIma(byte[] saved, Listing into) {
        MeasurementList list = MeasurementList.read(saved);
        int pcr = list.pcr();
        for (LogEntry entry : list.entries()) {
            if (entry.isViolation()) {
                into.leaveOut("violations, whose content is unknown", entry.name());
            } else if (entry.pcr() != pcr) {
                into.leaveOut("entries for another PCR, which a server does not offer", entry.name());
            } else {
                into.carry(entry.name(), entry.digest(), allowSha1);
            }
        }
        into.remark("A list from a live host is taken on trust: whatever had run there is allowed.");
    }

    /** A name may hold line ends, which {@code sha256sum --zero} does not escape. */
    private static boolean holds(String text, Pattern line) {
        return !text.endsWith("\0") && line.matcher(text).find();
    }

    /** Text in UTF-8 or UTF-16 never has the three zero bytes of a PCR's number. */
    private static boolean isBinary(byte[] saved) {
        return saved.length >= Integer.BYTES && Arrays.equals(saved, 1, 4, new byte[3], 0, 3);
    }
}
