package dev.sporf.spring;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints the figures for sporf.js in docs/performance.md. Its name keeps it out of the suite. */
class BrowserBenchmark {
    /** Back to back, while seals are being checked. Each response is in memory before the clock starts. */
    private static final String WARM = """
            let arrival;
            const buffered = async (request) => {
                const response = await fetch(request);
                if (!request.url.includes('/signed')) {
                    return response;
                }
                const bytes = await response.bytes();
                const pull = (stream) => {
                    stream.enqueue(bytes);
                    stream.close();
                };
                const copy = new Response(new ReadableStream({ pull }), response);
                arrival = performance.now();
                return copy;
            };
            const sporf = createSporf({ policy, fetch: buffered });
            const times = [];
            for (let count = 0; count < 10_000; count++) {
                await sporf.fetch('/signed?length=2500');
                times.push(performance.now() - arrival);
            }
            const warm = times.slice(8000).sort((one, other) => one - other);
            const mean = warm.reduce((sum, time) => sum + time) / warm.length;
            const at = (share) => warm[Math.floor(share * warm.length)].toFixed(1);
            return `warm verification: mean ${mean.toFixed(2)} ms, median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`;
            """;

    /** With a policy that lists every entry. The client reads it before it sends the request. */
    private static final String REPLAY = """
            const lines = [];
            let start, last, longest;
            const begin = () => ([start, last, longest] = [performance.now(), performance.now(), 0]);
            const tick = () => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]);
            const finish = (name) => {
                tick();
                lines.push(`${name}: ${(last - start).toFixed(0)} ms, longest pause ${longest.toFixed(0)} ms`);
                begin();
            };
            const sporf = createSporf({
                policy: await policy(),
                fetch: (request) => {
                    if (request.url.endsWith('/echo')) {
                        finish('reading the policy');
                    }
                    return fetch(request);
                },
            });
            const timer = setInterval(tick);
            begin();
            const { details } = (await sporf.fetch('/echo')).sporf;
            finish(`fetching and replaying ${details.measurements.application} entries`);
            clearInterval(timer);
            return [...lines, navigator.userAgent].join('\\n');
            """;

    @Test
    void measure(@TempDir Path directory) throws Exception {
        try (BrowserApp browser = BrowserApp.start(directory, Duration.ofMinutes(1))) {
            browser.open("127.0.0.1");
            System.out.println(browser.run(WARM));
            browser.measure("/usr/lib/plugins/plugin-", 100_000);
            browser.open("127.0.0.1");
            System.out.println(browser.run(REPLAY));
        }
    }
}
