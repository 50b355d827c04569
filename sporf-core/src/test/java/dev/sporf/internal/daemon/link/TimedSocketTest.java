package dev.sporf.internal.daemon.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TimedSocketTest {
    private final Inbox inbox = new Inbox(Frame.MAX_HELLO);
    private SocketChannel peer;
    private TimedSocket socket;

    @BeforeEach
    void connect(@TempDir Path directory) throws IOException {
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(directory.resolve("s")));
            peer = SocketChannel.open(server.getLocalAddress());
            socket = TimedSocket.of(server.accept(), Duration.ofMillis(50));
        }
    }

    @AfterEach
    void close() throws IOException {
        socket.close();
        peer.close();
    }

    @Test
    void aFirstFrameThatIsNeverFinishedIsGivenUp() throws IOException {
        peer.write(new Frame(Op.HELLO, 0, new byte[20]).toBuffer().limit(15));

        assertThatThrownBy(() -> socket.readFirst(inbox))
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessage("says nothing");
    }

    @Test
    void aPeerThatDoesNotReadIsGivenUp() {
        assertThatThrownBy(() -> socket.write(ByteBuffer.allocate(8 << 20)))
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessage("does not read");
    }

    @Test
    void anInterruptedThreadWaitsAndLeavesTheSocketOpen() throws IOException {
        Duration wait = Duration.ofMillis(20);
        long start = System.nanoTime();
        Thread.currentThread().interrupt();

        socket.write(ByteBuffer.allocate(1));
        socket.awaitBytes(wait.toNanos());

        assertThat(socket.fill(inbox)).isFalse();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(wait);
    }

    @Test
    void closingEndsAWaitAndThePeerSeesIt() throws IOException {
        var closing = CompletableFuture.runAsync(socket::close);

        assertThatThrownBy(() -> {
                    socket.awaitBytes();
                    socket.fill(inbox);
                })
                .isInstanceOf(IOException.class);
        closing.join();
        assertThat(peer.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    }
}
