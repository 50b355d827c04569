package dev.sporf.internal.protocol.envelope;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One block of a PEM text, which may have been indented, or put on one line as environment variables are. */
record Pem(String label, String body) {
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");
    private static final Pattern SPACE = Pattern.compile("[\\s\\h\\uFEFF]");

    static List<Pem> blocks(String text) {
        List<Pem> blocks = new ArrayList<>();
        Matcher begin = BEGIN.matcher(text);
        for (int from = 0; begin.find(from); ) {
            String last = "-----END " + begin.group(1) + "-----";
            from = text.indexOf(last, begin.end());
            if (from < 0) {
                throw new MalformedException("the PEM block is cut short: " + last + " is missing");
            }
            blocks.add(new Pem(begin.group(1), text.substring(begin.end(), from)));
        }
        return blocks;
    }

    static String write(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    byte[] der() {
        return Text.parseBase64(SPACE.matcher(body).replaceAll(""));
    }
}
