package dev.sporf.internal.statics;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where static files come from. It is asked at every scan. */
@FunctionalInterface
public interface Source {
    /** Opens a file's content. */
    @FunctionalInterface
    interface Opener {
        InputStream open() throws IOException;
    }

    /**
     * A file that has not been read yet.
     *
     * @param path within the application, decoded
     * @param modifiedMillis zero if it is not known
     * @param version equal for as long as the content is; null if that cannot be told
     */
    record Found(
            String path,
            long size,
            long modifiedMillis,
            @Nullable Object version,
            Opener content) {}

    List<Found> list() throws IOException;

    /** One file that never changes, as in a jar. */
    static Source fixed(String path, URL content) throws IOException {
        URLConnection connection = content.openConnection();
        connection.getInputStream().close(); // Fails now if it is not there.
        // No date: a reproducible build gives every release the same one.
        List<Found> found =
                List.of(new Found(path, connection.getContentLengthLong(), 0, content.toString(), content::openStream));
        return () -> found;
    }
}
