package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jetty's limit on a response's headers. Tomcat's needs no process of its own, and is in PaperSchemesTest. */
class HeaderRoomIT {
    private static final String LIMIT = "server.jetty.max-http-response-header-size";

    static Stream<Stack> jetties() {
        return Stack.all().filter(stack -> stack.isJetty() && stack.jdk() == 17);
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("jetties")
    void startUpNamesTheSettingThatWouldMakeRoom(Stack stack) {
        String[] properties = {"sporf.keys.scheme=cs-ots-1024", "sporf.keys.pool-size=4", LIMIT + "=1KB"};
        assertThatThrownBy(() -> ConsumerApp.start(stack, properties).close())
                .rootCause()
                .hasMessageContainingAll("APPLICATION FAILED TO START", "Set " + LIMIT + "=6KB");
    }
}
