package dev.sporf.internal.servlet;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Hashes a body without the content coding that its handler gave it. */
final class UnencodedDigest {
    private UnencodedDigest() {}

    /** The exception's message says why the body cannot be signed. */
    static Hash of(HeldBody body, @Nullable String contentEncoding, long maxSize) throws IOException {
        String coding =
                contentEncoding == null ? "identity" : contentEncoding.strip().toLowerCase(Locale.ROOT);
        if (coding.equals("identity") || body.length() == 0) {
            return body.hash();
        }
        MessageDigest digest = Sha256.newDigest();
        try (InputStream decoded = decode(coding, body.open())) {
            byte[] buffer = new byte[8192];
            long size = 0;
            for (int read = decoded.read(buffer); read >= 0; read = decoded.read(buffer)) {
                size += read;
                if (size > maxSize) {
                    throw new IOException("once decoded, " + HeldBody.tooLarge(maxSize));
                }
                digest.update(buffer, 0, read);
            }
        } catch (ZipException | EOFException e) {
            throw new IOException("its body is not the " + coding + " that its Content-Encoding says", e);
        }
        return Hash.finish(digest);
    }

    private static InputStream decode(String coding, InputStream encoded) throws IOException {
        return switch (coding) {
            case "gzip", "x-gzip" -> new GZIPInputStream(encoded);
            case "deflate" -> new InflaterInputStream(encoded);
            default ->
                throw new IOException("Sporf can undo gzip and deflate, but not Content-Encoding " + coding
                        + "; leave compression to the container or a proxy");
        };
    }
}
