package dev.sporf.benchmarks.micro;

import dev.sporf.KeyIsolation;
import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.mock.web.MockServletContext;

/** The filter alone, around a handler that writes a ready body. Its worker and epoch loop run on the other core. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up method.
public class FilterBenchmark {
    @Param({"2500", "25000", "250000"})
    public int bodyBytes;

    /** A value of {@code sporf.keys.isolation}: {@code memory} or {@code none}. */
    @Param("memory")
    public String isolation = "";

    private final MockServletContext context = new MockServletContext();
    private Sporf sporf;
    private Filter signing;
    private Filter passing;
    private byte[] body;

    @Setup
    public void start() throws IOException {
        sporf = Sporf.create(SporfSettings.builder()
                .stateDir(Path.of("benchmarks/target/state"))
                .linger(Duration.ZERO)
                .isolation(KeyIsolation.valueOf(isolation.toUpperCase(Locale.ROOT)))
                .build());
        signing = SporfFilter.builder(sporf).build();
        passing = SporfFilter.builder(sporf).signing(request -> false).build();
        body = new byte[bodyBytes];
        sporf.start();
    }

    @TearDown
    public void stop() {
        sporf.stop();
    }

    /** What the mocks cost. Take it from the other two. */
    @Benchmark
    public Object without() throws Exception {
        return exchange((request, response, chain) -> chain.doFilter(request, response));
    }

    @Benchmark
    public Object passing() throws Exception {
        return exchange(passing);
    }

    @Benchmark
    public Object signing() throws Exception {
        return exchange(signing);
    }

    private Object exchange(Filter filter) throws Exception {
        MockHttpServletRequest request = new MockHttpServletRequest(context, "GET", "/api/inbox");
        request.addHeader("Sporf-Nonce", "0123456789abcdefghijkl");
        MockHttpServletResponse response = new Discarding();
        filter.doFilter(request, response, (filteredRequest, filtered) -> {
            filtered.setContentType("application/json");
            filtered.getOutputStream().write(body);
        });
        return response;
    }

    /** The mock's own stream takes a body one byte at a time. */
    private static final class Discarding extends MockHttpServletResponse {
        private static final ServletOutputStream NOWHERE = new ServletOutputStream() {
            @Override
            public void write(int b) {}

            @Override
            public void write(byte[] bytes, int offset, int length) {}

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setWriteListener(WriteListener listener) {}
        };

        @Override
        public ServletOutputStream getOutputStream() {
            return NOWHERE;
        }
    }
}
