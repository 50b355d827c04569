package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.verifier.UnavailableException;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Server-sent events from Spring's emitters, and from a topic. */
@EveryStack
class StreamsIT extends StackTest {
    @ParameterizedTest
    @ValueSource(strings = {"/mvc/signed/events", "/fn/listed/events", "/mvc/signed/undeclared-events"})
    void eachEventIsSealedAsItGoesAndThenTheEnd(String target) throws Exception {
        try (VerifiedStream stream = subscribe(target)) {
            assertThat(next(stream)).isEqualTo("first");
            app().raw(app().request(target.replace("undeclared-", "") + "/end"));

            assertThat(next(stream)).isEqualTo("last");
            assertThat(stream.next()).isEmpty();
        }
    }

    @Test
    void aFunctionalRouteStreamsToo() throws Exception {
        try (VerifiedStream stream = subscribe("/fn/events")) {
            assertThat(next(stream)).isEqualTo("first");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"unhandled", "resolved"})
    void aQuietEmitterHasAHeadAndOneThatFailsIsCut(String how) throws Exception {
        try (VerifiedStream stream = subscribe("/mvc/signed/events/quiet")) {
            app().raw(app().request("/mvc/signed/events/fail?how=" + how));

            assertIsCut(stream);
        }
    }

    @Test
    void aTimeOutIsACutUnlessTheEmitterCompletes() throws Exception {
        try (VerifiedStream cut = subscribe("/mvc/signed/events/brief?complete=false");
                VerifiedStream ended = subscribe("/mvc/signed/events/brief?complete=true")) {
            assertIsCut(cut);
            assertThat(ended.next()).isEmpty();
        }
    }

    @Test
    void aTopicKeepsWhatASubscriberMissed() throws Exception {
        VerifiedStream first = subscribe("/mvc/signed/topic");
        app().raw(app().request("/mvc/signed/topic/publish?data=one"));
        assertThat(next(first)).isEqualTo("one");
        first.close();
        app().raw(app().request("/mvc/signed/topic/publish?data=two"));

        try (VerifiedStream second = first.reconnect()) {
            assertThat(next(second)).isEqualTo("two");
            app().raw(app().request("/mvc/signed/topic/close"));
            assertThat(second.next()).isEmpty();
        }
    }

    static void assertIsCut(VerifiedStream stream) {
        assertThatThrownBy(stream::next)
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("cut: the connection");
    }

    private VerifiedStream subscribe(String target) throws VerificationException {
        return app().client().subscribe(app().request(target).build());
    }

    private static String next(VerifiedStream stream) throws VerificationException {
        return stream.next().orElseThrow().awaitSeal().data();
    }
}
