package dev.sporf.spring.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Chromium;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Chromium checks {@code Unencoded-Digest} itself, also against what it has cached. */
@ParameterizedClass(name = "{0}")
@MethodSource("oneStack")
class BrowserCacheIT extends StackTest {
    private static final String FETCH_THRICE = """
            const bodies = [];
            for (const cache of ['default', 'default', 'only-if-cached']) {
              const body = fetch(args[0], {cache, mode: 'same-origin'}).then(response => response.text());
              bodies.push(await body.catch(error => error.name));
            }
            return bodies.join();
            """;

    static Stream<Stack> oneStack() {
        return Stack.all().limit(1);
    }

    @Test
    void a304LeavesTheCachedCopyUsable() throws Exception {
        try (Chromium browser = Chromium.start()) {
            browser.open(app().url("/mvc/plain/view"));

            assertThat(browser.run(FETCH_THRICE, "/mvc/signed/shallow?noted")).isEqualTo("shallow,shallow,shallow");
            assertThat(app().raw(app().request("/mvc/noted-statuses")).body())
                    .asString()
                    .isEqualTo("[200,304]");
            assertThat(browser.run(FETCH_THRICE, "/mvc/poisoned"))
                    .as("a 304 with a digest of its own")
                    .isEqualTo("poisoned,TypeError,TypeError");
        }
    }
}
