package dev.sporf;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestServer;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bounds the garbage that signing makes on a request's thread, before the JIT compiler has removed any. */
class AllocationTest {
    private static final int REQUESTS = 10;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Meter METER = new Meter();

    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        SporfSettings settings = TestServer.settings(directory).build();
        server = TestServer.start(directory, settings, (context, sporf) -> context.addListener(METER));
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {2_500, 250_000})
    void aResponseTakesOneCopyOfItsBodyAndLittleMore(int length) throws Exception {
        answerWith(new byte[length]);

        assertThat(addedBySigning(HttpRequest.newBuilder())).isBetween((long) length, length + 14_000L);
    }

    @Test
    void aSmallRequestBodyTakesNoLargeBuffer() throws Exception {
        byte[] body = new byte[100];
        answerWith(body);
        HttpRequest.Builder post = HttpRequest.newBuilder()
                .header(Protocol.CONTENT_DIGEST, Protocol.digestField(Sha256.of(body)))
                .POST(BodyPublishers.ofByteArray(body));

        assertThat(addedBySigning(post)).isLessThan(18_000);
    }

    private static void answerWith(byte[] body) {
        server.handle((request, response) -> {
            response.setContentType("application/json");
            response.getOutputStream().write(body);
        });
    }

    private static long addedBySigning(HttpRequest.Builder request) throws Exception {
        request.header(Protocol.NONCE, "0123456789abcdef");
        return leastAllocated(request, "/api/a") - leastAllocated(request, "/plain/a");
    }

    /** The least of a few leaves out the loading of classes, and the growth of the tree. */
    private static long leastAllocated(HttpRequest.Builder request, String path) throws Exception {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < REQUESTS; i++) {
            HttpResponse<Void> response =
                    HTTP.send(request.uri(server.url(path)).build(), BodyHandlers.discarding());
            assertThat(response.statusCode()).isEqualTo(200);
            least = Math.min(least, requireNonNull(METER.allocated.poll(30, TimeUnit.SECONDS)));
        }
        return least;
    }

    private static final class Meter implements ServletRequestListener {
        private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        private final BlockingQueue<Long> allocated = new LinkedBlockingQueue<>();

        @Override
        public void requestInitialized(ServletRequestEvent event) {
            event.getServletRequest().setAttribute("before", threads.getCurrentThreadAllocatedBytes());
        }

        @Override
        public void requestDestroyed(ServletRequestEvent event) {
            long before = (Long) event.getServletRequest().getAttribute("before");
            allocated.add(threads.getCurrentThreadAllocatedBytes() - before);
        }
    }
}
