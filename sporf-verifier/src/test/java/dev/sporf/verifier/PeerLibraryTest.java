package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.NodeJs;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our signatures are ordinary RFC 9421 ones, which other people's code verifies. */
@Tag("slow")
class PeerLibraryTest {
    @Test
    void npmsHttpMessageSignaturesAcceptsOursAndNoticesAChange(@TempDir Path directory) throws Exception {
        try (TestServer server = TestServer.start(directory)) {
            Programs.Result result = NodeJs.run(
                    "src/test/js/peer-library.js",
                    server.url("/api/pay%20me?to=7").toString());

            assertThat(result.out().lines()).as(result.err()).containsExactly("as sent: true", "another status: false");
        }
    }
}
