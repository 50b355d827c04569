package dev.sporf;

import dev.sporf.internal.daemon.link.Frame;
import dev.sporf.internal.daemon.link.Hello;
import dev.sporf.internal.daemon.link.Inbox;
import dev.sporf.internal.daemon.link.Op;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Optional;

/** Speaks to the daemon frame by frame, as well or as badly as a test likes. */
final class RawClient implements AutoCloseable {
    private final SocketChannel socket;
    private final Inbox inbox = new Inbox(Frame.MAX_PROOF);

    RawClient(Path path) throws IOException {
        socket = SocketChannel.open(UnixDomainSocketAddress.of(path));
    }

    RawClient greet(Hello.Purpose purpose, String scheme) throws IOException {
        call(Op.HELLO, 0, new Hello(purpose, scheme, Optional.empty()).toBytes());
        return this;
    }

    Frame call(Op op, int id, byte[] payload) throws IOException {
        write(new Frame(op, id, payload).toBuffer());
        return read().granted();
    }

    void write(ByteBuffer bytes) throws IOException {
        socket.write(bytes);
    }

    Frame read() throws IOException {
        Frame frame = inbox.next();
        while (frame == null) {
            inbox.fill(socket);
            frame = inbox.next();
        }
        return frame;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
