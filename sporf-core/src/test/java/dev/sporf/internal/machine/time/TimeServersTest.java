package dev.sporf.internal.machine.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** When a standby takes over, and when it must not. */
class TimeServersTest {
    private static final TimeClient.Timing QUICK =
            new TimeClient.Timing(Duration.ofMillis(20), Duration.ofSeconds(10), Duration.ofSeconds(20));
    private static final long HOUR = 3_600_000;

    private final TestAuthority own = new TestAuthority();
    private final Server first = new Server();
    private final Server second = new Server();
    private TimeServers servers;

    TimeServersTest() throws IOException {}

    @AfterEach
    void stop() {
        servers.close();
        first.http.stop(0);
        second.http.stop(0);
    }

    @Test
    void startsWithoutAServerThatIsDown() throws IOException {
        first.down = true;
        connect();

        assertThat(inUse()).isEqualTo(second.url());
        assertThat(servers.trouble()).isEmpty();
        assertThat(servers.read().standbysAmong(servers.servers()).silent()).isEqualTo(1);
    }

    @Test
    void waitsForAStandbyThatIsALittleBehind() throws IOException {
        second.time.millis.addAndGet(-2000);
        connectAndLoseTheFirst();
        assertThat(inUse()).isEqualTo(first.url());

        second.time.advance(3000);
        await().until(() -> inUse().equals(second.url()));
        assertThat(servers.read().time().unixMillis()).isEqualTo(first.time.millis() + 1000);
    }

    @Test
    void leavesAServerWhoseTimeIsLate() throws IOException {
        second.time.millis.addAndGet(1000);
        connect();
        assertThat(inUse()).isEqualTo(first.url());

        own.advance(4000);
        assertThat(inUse()).isEqualTo(second.url());
    }

    @Test
    void refusesAStandbyWithAWrongClock() throws IOException {
        second.time.millis.addAndGet(HOUR);
        connectAndLoseTheFirst();

        assertThat(inUse()).isEqualTo(first.url());
        assertThat(servers.trouble().orElseThrow()).contains("503", "its clock is 3600 s from");
    }

    @Test
    void takesAStandbyThatCorrectsAWrongClock() throws IOException {
        first.time.millis.addAndGet(HOUR);
        connectAndLoseTheFirst();

        assertThat(inUse()).isEqualTo(second.url());
    }

    private void connect() throws IOException {
        servers = TimeServers.connect(List.of(first.url(), second.url()), own, own.nanos::get, QUICK);
    }

    private void connectAndLoseTheFirst() throws IOException {
        connect();
        first.down = true;
        await().until(() -> servers.servers().get(0).trouble().orElse("").contains("503"));
    }

    private URI inUse() {
        List<TimeServerState> states = servers.servers();
        return states.get(states.get(0).inUse() ? 0 : 1).url();
    }

    private static final class Server {
        final TestAuthority time = new TestAuthority();
        final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        volatile boolean down;

        Server() throws IOException {
            http.createContext("/", this::handle);
            http.start();
        }

        URI url() {
            return URI.create("http://127.0.0.1:" + http.getAddress().getPort());
        }

        private void handle(HttpExchange exchange) throws IOException {
            try (exchange) {
                exchange.sendResponseHeaders(down ? 503 : 200, 0);
                if (exchange.getRequestURI().getPath().contains("/measurements/")) {
                    time.log.served().writeTo(exchange.getResponseBody(), 0, 1);
                    return;
                }
                JsonObject json = new JsonObject().put("attestationKey", time.quoter.attestationKey());
                json.put("time", time.authority.read().time().toJson());
                exchange.getResponseBody().write(Json.write(json));
            }
        }
    }
}
