package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.quote.AttestationKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.enrolment.X509Files;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.KeyText;
import dev.sporf.verifier.internal.policy.Origins;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/** Reads what the command line names. What cannot be read is wrong usage. */
final class Inputs {
    private static final int MAX_KEY_FILE_BYTES = 1 << 20;
    private static final int MAX_CERTIFICATE_FILE_BYTES = 4 << 20;

    private Inputs() {}

    static byte[] file(String what, Path file, int maxBytes) {
        try {
            return UserFiles.read(file, maxBytes);
        } catch (IOException e) {
            throw Failure.cannot("read " + what, file, e);
        }
    }

    static AttestationKey attestationKey(Path key) {
        byte[] saved = file("the attestation key", key, MAX_KEY_FILE_BYTES);
        try {
            return KeyText.parse(SavedText.decode(saved));
        } catch (MalformedException e) {
            String hint = ". tpm2_readpublic --format pem writes the form that --ak takes";
            throw Failure.cannot("read the attestation key", key, new MalformedException(e.getMessage() + hint, e));
        }
    }

    static List<X509Certificate> certificates(String flag, List<Path> files) {
        List<X509Certificate> all = new ArrayList<>();
        for (Path file : files) {
            try {
                all.addAll(X509Files.read(file(flag, file, MAX_CERTIFICATE_FILE_BYTES)));
            } catch (MalformedException e) {
                throw Failure.cannot("read " + flag, file, e);
            }
        }
        return all;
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
