package dev.sporf.internal.statics;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;

/** A file as it was read. These very bytes are hashed and served, so a later write cannot come between the two. */
public final class StaticFile {
    private final String type;
    private final byte[] content;
    private final Hash digest;
    private final long modifiedMillis;
    private final String entityTag;

    StaticFile(String type, byte[] content, long modifiedMillis) {
        this.type = type;
        this.content = content;
        this.digest = Sha256.of(content);
        this.modifiedMillis = modifiedMillis;
        // Weak, since Tomcat does not compress what has a strong one.
        this.entityTag = "W/\"" + Base64.getUrlEncoder().withoutPadding().encodeToString(digest.bytes()) + "\"";
    }

    public String type() {
        return type;
    }

    public int length() {
        return content.length;
    }

    /** Zero if it is not known. */
    public long modifiedMillis() {
        return modifiedMillis;
    }

    public String entityTag() {
        return entityTag;
    }

    public void writeTo(OutputStream out, int offset, int length) throws IOException {
        out.write(content, offset, length);
    }

    Hash digest() {
        return digest;
    }
}
