package dev.sporf;

import dev.sporf.internal.Threads;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** Stands before the daemon's socket, and can make it stall or break its connections. */
final class SocketRelay implements AutoCloseable {
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Set<SocketChannel> sockets = ConcurrentHashMap.newKeySet();
    private volatile CountDownLatch resumed = new CountDownLatch(0);

    SocketRelay(Path front, Path daemon) throws IOException {
        server.bind(UnixDomainSocketAddress.of(front));
        Threads.start("relay", () -> acceptAll(daemon));
    }

    void stall() {
        resumed = new CountDownLatch(1);
    }

    void resume() {
        resumed.countDown();
    }

    void cut() throws IOException {
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        cut();
        resume();
    }

    private void acceptAll(Path daemon) {
        try {
            while (true) {
                SocketChannel client = server.accept();
                SocketChannel onward = SocketChannel.open(UnixDomainSocketAddress.of(daemon));
                sockets.add(client);
                Threads.start("relay-in", () -> copy(client, onward));
                Threads.start("relay-out", () -> copy(onward, client));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer bytes = ByteBuffer.allocate(8192);
        try (from;
                to) {
            while (from.read(bytes.clear()) > 0) {
                resumed.await();
                to.write(bytes.flip());
            }
        } catch (IOException | InterruptedException ended) {
            // Both ends see the connection close.
        }
    }
}
