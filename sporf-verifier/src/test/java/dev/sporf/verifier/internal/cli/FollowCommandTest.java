package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowCommandTest {
    private static TestServer server;
    private static Path policy;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        server = TestServer.start(directory).handle((request, response) -> {
            response.setContentType("text/event-stream");
            String last = request.getHeader("Last-Event-ID");
            String first =
                    "retry:1\nid:1\ndata:one\n\n" + (request.getPathInfo().equals("/cut") ? "data:" : "");
            response.getWriter().print(last == null ? first : "event:next\ndata:after " + last + "\n\n");
        });
        policy = Files.writeString(
                directory.resolve("policy.json"),
                Policy.trustOnFirstUse(server.url("")).toJson());
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @Test
    void anEndExits0AndACut3() {
        Run ended = follow("/api/whole").exits(0);
        Run cut = follow("/api/cut").exits(3);

        assertThat(ended.out()).isEqualTo("one\n").isEqualTo(cut.out());
        assertThat(ended.err()).contains("sealed: status 200", "software root");
        assertThat(cut.err()).contains("unavailable: the stream was cut");
    }

    @Test
    void reconnectsWhereItLeftOff() {
        assertThat(follow("/api/cut", "--reconnect", "--json").exits(0).out().lines())
                .hasSize(3)
                .contains("{\"verdict\":\"sealed\",\"event\":\"next\",\"id\":\"1\",\"data\":\"after 1\"}");
    }

    @Test
    void stopsAtItsCount() {
        assertThat(follow("/api/cut", "--count", 1, "--until", "provisional")
                        .exits(0)
                        .err())
                .contains("provisional:");
        assertThat(follow("/api/cut", "--count", 0).exits(2).err()).contains("--count");
    }

    @Test
    void showsNothingOfAStreamThatIsRejected() {
        assertThat(follow("/plain/whole").exits(1).out()).isEmpty();
        assertThat(follow("/api/whole", "--subject", "alice").exits(1).out()).isEmpty();
    }

    private static Run follow(String route, Object... options) {
        return Run.of("follow", server.url(route), "--policy", policy, options);
    }
}
