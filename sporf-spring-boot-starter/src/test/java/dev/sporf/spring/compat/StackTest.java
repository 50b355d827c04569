package dev.sporf.spring.compat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;

/** Gives a test the consumer application, running on its stack. */
abstract class StackTest {
    private static final Map<Stack, ConsumerApp> DEFAULTS = new ConcurrentHashMap<>();
    private static final Map<List<String>, ConsumerApp> CONFIGURED = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> DEFAULTS.values().parallelStream().forEach(ConsumerApp::close)));
    }

    @Parameter
    Stack stack;

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void stopConfiguredApps() {
        CONFIGURED.values().forEach(ConsumerApp::close);
        CONFIGURED.clear();
    }

    /** Without properties, one that all classes share. With them, one that lasts for this class and stack. */
    ConsumerApp app(String... properties) {
        return properties.length == 0
                ? DEFAULTS.computeIfAbsent(stack, ConsumerApp::start)
                : CONFIGURED.computeIfAbsent(List.of(properties), key -> ConsumerApp.start(stack, properties));
    }
}
