package dev.sporf.internal.servlet.container;

import java.io.IOException;
import java.io.InputStream;

/** A stream that only has to say how it fills an array. */
public abstract class BulkInputStream extends InputStream {
    @Override
    public abstract int read(byte[] into, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) < 1 ? -1 : one[0] & 0xff;
    }
}
