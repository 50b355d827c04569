package dev.sporf.verifier;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.verifier.internal.fetch.Http;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A scripted server, and a client whose clock the test sets. */
abstract class OnLineFixture {
    private static final HttpClient HTTP = Http.newClient();

    final Site site = new Site();
    volatile Instant now = Site.NOW;
    ScriptedServer server;
    private SporfClient client;

    @BeforeEach
    void start() throws IOException {
        server = new ScriptedServer(site);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    SporfClient.Builder builder() {
        return builder(site.policy());
    }

    SporfClient.Builder builder(Policy policy) {
        return SporfClient.builder(policy).httpClient(HTTP).clock(new Clock() {
            @Override
            public Instant instant() {
                return now;
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                throw new UnsupportedOperationException();
            }
        });
    }

    /** Made at its first use, with the policy as it is then. */
    synchronized SporfClient client() {
        if (client == null) {
            client = builder().build();
        }
        return client;
    }

    VerifiedResponse get() throws VerificationException {
        return client().send(server.request("/api").build());
    }

    static void assertRejected(ThrowingCallable call, Reason reason) {
        assertThatThrownBy(call).isInstanceOf(RejectedException.class).hasFieldOrPropertyWithValue("reason", reason);
    }

    static void assertUnavailable(ThrowingCallable call, String detail) {
        assertThatThrownBy(call).isInstanceOf(UnavailableException.class).hasMessageContaining(detail);
    }
}
