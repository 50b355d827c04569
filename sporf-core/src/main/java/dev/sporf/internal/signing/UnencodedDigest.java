package dev.sporf.internal.signing;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Hashes a body without the content coding that its handler gave it. */
public final class UnencodedDigest {
    /** A body that can be read again and again. */
    public interface Body {
        int length();

        InputStream open();

        void writeTo(OutputStream out) throws IOException;
    }

    private UnencodedDigest() {}

    /** Why a body cannot be signed, as it is or once it is decoded. */
    public static String tooLarge(long maxSize) {
        return "its body is larger than sporf.max-body-size, which is " + maxSize + " bytes";
    }

    /** The exception's message says why the body cannot be signed. */
    public static Hash of(Body body, @Nullable String contentEncoding, long maxSize) throws IOException {
        String coding =
                contentEncoding == null ? "identity" : contentEncoding.strip().toLowerCase(Locale.ROOT);
        MessageDigest digest = Sha256.newDigest();
        if (coding.equals("identity") || body.length() == 0) {
            body.writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return Hash.finish(digest);
        }
        try (InputStream decoded = decode(coding, body.open())) {
            byte[] buffer = new byte[8192];
            long size = 0;
            for (int read = decoded.read(buffer); read >= 0; read = decoded.read(buffer)) {
                size += read;
                if (size > maxSize) {
                    throw new IOException("once decoded, " + tooLarge(maxSize));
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
