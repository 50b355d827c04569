package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.P256PublicKey;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.SavedText;
import dev.sporf.verifier.internal.publishing.Publishers;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Reads the PEM files of publishers and issuers. */
final class PemFiles {
    private PemFiles() {}

    static P256PrivateKey readPrivate(Path file) {
        return read("the private key", file, P256PrivateKey::parse);
    }

    static List<P256PublicKey> readPublic(Path file) {
        return read("the public key", file, P256PublicKey::parseAll);
    }

    static Publishers readPublishers(List<Path> files, int threshold) {
        try {
            return new Publishers(
                    files.stream()
                            .flatMap(file -> read("the publisher's key", file, P256PublicKey::parseAll).stream())
                            .toList(),
                    threshold);
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, String.valueOf(e.getMessage()), e);
        }
    }

    private static <T> T read(String what, Path file, Function<String, T> parser) {
        try {
            return parser.apply(SavedText.decode(Inputs.file(what, file, P256PrivateKey.MAX_FILE_BYTES)));
        } catch (MalformedException e) {
            throw Failure.cannot("read " + what, file, e);
        }
    }
}
