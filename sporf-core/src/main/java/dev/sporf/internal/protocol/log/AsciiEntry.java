package dev.sporf.internal.protocol.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An entry as the ascii list prints it, with one character for each byte.
 *
 * @param rest the name and what follows it. Only the template hash can tell where a name ends
 */
record AsciiEntry(int pcr, Bytes templateHash, String template, String algorithm, Bytes digest, String rest) {
    private static final Pattern START =
            Pattern.compile("[ \\t]*+([0-9]{1,9}) ([0-9a-fA-F]{40,128}) (\\S++) (.*)", Pattern.DOTALL);
    private static final Pattern FIELDS = Pattern.compile("([!-~]{1,64}):([0-9a-fA-F]{0,256}) (.*)", Pattern.DOTALL);

    private static final Set<String> ENDING_IN_NAME = Set.of("ima-ng", "ima-ngv2");
    private static final Set<String> ENDING_IN_HEX = Set.of("ima-sig", "ima-sigv2", "ima-buf");

    static boolean beginsAt(String line) {
        return START.matcher(line).matches();
    }

    static AsciiEntry parse(String line) {
        Matcher start = START.matcher(line);
        if (!start.matches()) {
            throw new MalformedException("expected an IMA entry: a PCR, a template hash, a template and its fields");
        }
        String template = start.group(3);
        if (template.equals("ima")) {
            throw new MalformedException(LogReader.LEGACY_TEMPLATE);
        }
        if (!ENDING_IN_NAME.contains(template) && !ENDING_IN_HEX.contains(template)) {
            throw new MalformedException(
                    "the template \"" + Text.printable(template) + "\" can only be read from the binary list");
        }
        Matcher fields = FIELDS.matcher(start.group(4));
        if (!fields.matches()) {
            throw new MalformedException("expected <algorithm>:<digest> and a name after the template");
        }
        int pcr = Integer.parseInt(start.group(1));
        return new AsciiEntry(
                pcr, hex(start.group(2)), template, fields.group(1), hex(fields.group(2)), fields.group(3));
    }

    boolean isViolation() {
        return LogEntry.isZero(templateHash.toArray());
    }

    AsciiEntry continuedBy(String line) {
        return new AsciiEntry(pcr, templateHash, template, algorithm, digest, rest + "\n" + line);
    }

    /** The entry, if some reading of the text matches the template hash. */
    Optional<LogEntry> rebuild() {
        Bank bank = Bank.withLength(templateHash.length())
                .orElseThrow(() -> new MalformedException("the template hash has the length of no known algorithm"));
        if (rest.length() > 2 * LogReader.MAX_PART_BYTES) {
            throw new MalformedException("the entry holds more than " + LogReader.MAX_PART_BYTES + " bytes");
        }
        // An editor may have changed the line endings, or added or removed trailing spaces.
        String unixRest = (rest + "\n").replace("\r\n", "\n");
        return Stream.of(unixRest.substring(0, unixRest.length() - 1), rest, unixRest.stripTrailing())
                .distinct()
                .flatMap(this::readings)
                .filter(data -> isViolation() || Arrays.equals(bank.hash(data), templateHash.toArray()))
                .findFirst()
                .map(this::toEntry);
    }

    private Stream<byte[]> readings(String text) {
        if (ENDING_IN_NAME.contains(template)) {
            return Stream.of(data(text, List.of()));
        }
        byte[] withEmptyField = data(text, List.of(new byte[0]));
        int space = text.lastIndexOf(' ');
        String last = text.substring(space + 1);
        if (space < 0 || last.length() % 2 != 0 || !last.chars().allMatch(HexFormat::isHexDigit)) {
            return Stream.of(withEmptyField);
        }
        return Stream.of(data(text.substring(0, space), List.of(hex(last).toArray())), withEmptyField);
    }

    private byte[] data(String name, List<byte[]> furtherFields) {
        return TemplateData.encode(algorithm, digest.toArray(), name.getBytes(ISO_8859_1), furtherFields);
    }

    private LogEntry toEntry(byte[] data) {
        byte[] sha1 = isViolation() ? new byte[LogEntry.TEMPLATE_HASH_LENGTH] : Bank.SHA1.hash(data);
        return new LogEntry(pcr, sha1, template.getBytes(US_ASCII), data);
    }

    private static Bytes hex(String digits) {
        if (digits.length() % 2 != 0) {
            throw new MalformedException("a hash has an odd number of hex digits");
        }
        return Bytes.of(HexFormat.of().parseHex(digits));
    }
}
