package dev.sporf.internal.servlet.container;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import org.apache.catalina.connector.RequestFacade;
import org.apache.coyote.InputBuffer;
import org.apache.coyote.Request;
import org.apache.tomcat.util.net.ApplicationBufferHandler;

/** Stands in for the input buffer of Tomcat's low-level request, which is used again and so must get its own back. */
final class TomcatTap implements BodyTap, InputBuffer {
    private final Request request;
    private final InputBuffer connection;
    private final Owner owner;
    private final boolean isLate;
    private final Lent lent = new Lent();
    private ByteBuffer copy = ByteBuffer.allocate(0);

    private TomcatTap(Request request, Owner owner) {
        this.request = request;
        this.connection = request.getInputBuffer();
        this.owner = owner;
        this.isLate = request.getBytesRead() > 0;
    }

    static BodyTap open(HttpServletRequest facade, Owner owner) throws ReflectiveOperationException {
        Field behind = RequestFacade.class.getDeclaredField("request");
        behind.setAccessible(true);
        Request request = ((org.apache.catalina.connector.Request) behind.get(facade)).getCoyoteRequest();
        TomcatTap tap = new TomcatTap(request, owner);
        request.setInputBuffer(tap);
        return tap;
    }

    @Override
    public int doRead(ApplicationBufferHandler reader) throws IOException {
        ByteBuffer bytes = owner.replay();
        if (bytes == null) {
            if (connection.doRead(lent) < 0) {
                return -1;
            }
            owner.saw(lent.bytes);
            bytes = reader instanceof Lent ? lent.bytes : copyOf(lent.bytes);
        }
        reader.setByteBuffer(bytes);
        return bytes.remaining();
    }

    @Override
    public int available() {
        return connection.available();
    }

    @Override
    public boolean isLate() {
        return isLate;
    }

    @Override
    public boolean seesTheEnd() {
        return false;
    }

    @Override
    public InputStream rest() {
        Lent ahead = new Lent();
        return new BulkInputStream() {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (!ahead.bytes.hasRemaining() && request.doRead(ahead) < 0) {
                    return -1;
                }
                int count = Math.min(length, ahead.bytes.remaining());
                ahead.bytes.get(into, offset, count);
                return count;
            }
        };
    }

    @Override
    public void remove() {
        if (equals(request.getInputBuffer())) {
            request.setInputBuffer(connection);
        }
    }

    /** The connection only lends its buffer. Reading ahead would overwrite what Tomcat has yet to hand out. */
    private ByteBuffer copyOf(ByteBuffer bytes) {
        if (copy.capacity() < bytes.remaining()) {
            copy = ByteBuffer.allocate(bytes.remaining());
        }
        return copy.clear().put(bytes).flip();
    }

    /** Bytes that are valid until the next read. */
    private static final class Lent implements ApplicationBufferHandler {
        private ByteBuffer bytes = ByteBuffer.allocate(0);

        @Override
        public void setByteBuffer(ByteBuffer buffer) {
            bytes = buffer;
        }

        @Override
        public ByteBuffer getByteBuffer() {
            return bytes;
        }

        @Override
        public void expand(int size) {}
    }
}
