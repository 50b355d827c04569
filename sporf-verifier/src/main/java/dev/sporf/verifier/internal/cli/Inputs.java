package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.Origins;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;

/** Reads what the command line names. What cannot be read is wrong usage. */
final class Inputs {
    private Inputs() {}

    static byte[] file(String what, Path file, int maxBytes) {
        try {
            return UserFiles.read(file, maxBytes);
        } catch (IOException e) {
            throw Failure.cannot("read " + what, file, e);
        }
    }

    static URI url(String text) {
        try {
            Target.parse(text);
            URI url = new URI(text);
            if (url.getRawUserInfo() != null) {
                throw Failure.usage("a URL may not hold a user name or password; fetch takes -H 'Authorization: ...'");
            }
            return Target.of(url).toUri();
        } catch (MalformedException e) {
            throw notUrl(text, e.getMessage() + ", such as http://localhost:8080/api/status", e);
        } catch (URISyntaxException e) {
            throw notUrl(text, e.getReason() + " at index " + e.getIndex() + "; percent-encode it", e);
        }
    }

    static String origin(String text) {
        try {
            return Origins.parse(text);
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "--origin: " + e.getMessage(), e);
        }
    }

    private static Failure notUrl(String text, String why, Exception cause) {
        return new Failure(Exit.USAGE, "cannot use the URL " + Text.printable(text) + ": " + why, cause);
    }
}
