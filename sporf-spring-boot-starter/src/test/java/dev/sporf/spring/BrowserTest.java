package dev.sporf.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LONG;
import static org.assertj.core.api.InstanceOfAssertFactories.list;

import dev.sporf.testing.NodeJs;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fetch of sporf.js, in Chromium and against the starter. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class BrowserTest {
    private static final long MOST_SCRIPT_BYTES = 34_000;

    private static @Nullable BrowserApp started;

    private final BrowserApp browser = Objects.requireNonNull(started);

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        started = BrowserApp.start(directory, Duration.ofSeconds(5));
    }

    @AfterAll
    static void stop() {
        if (started != null) {
            started.close();
        }
    }

    @BeforeEach
    void openPage() {
        browser.open("127.0.0.1");
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1", "localhost"})
    void aStreamGoesOnAfterACutAndStopsAtItsEnd(String pageHost) {
        browser.open(pageHost);
        Object seen = browser.run("""
                const stream = createSporf({ policy: await policy() }).subscribe(`${app}/events`);
                const seen = [];
                stream.onopen = ({ lost }) => seen.push(`open, lost=${lost}`);
                stream.onerror = ({ error }) => seen.push(error.kind);
                stream.onmessage = ({ data, sporf }) => seen.push(sporf.sealed.then(() => `${data}: ${sporf.state}`));
                seen.push((await (await stream.closed).sealed).verdict);
                return Promise.all(seen);
                """);

        assertThat(seen)
                .isEqualTo(List.of(
                        "open, lost=false",
                        "first: sealed",
                        "unavailable",
                        "open, lost=false",
                        "after 1: sealed",
                        "sealed"));
    }

    @Test
    void aPageThatOnlyFetchesLoadsOneSmallFile() {
        browser.clearCache();
        Object seen = browser.run("""
                const sporf = createSporf({ policy: await policy() });
                const first = await sporf.fetch('/echo');
                await (await sporf.fetch('/echo', { method: 'POST', body: '!', after: first.sporf })).sporf.sealed;
                const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.includes('.js'));
                return scripts.map(({ encodedBodySize }) => encodedBodySize);
                """);

        assertThat(seen).asInstanceOf(list(Long.class)).singleElement(LONG).isBetween(1L, MOST_SCRIPT_BYTES);
    }

    @Test
    void eachPartLoadsWhenItIsFirstNeeded() {
        Object seen = browser.run("""
                const { openFile, verifyReceipt } = await import(`${app}/sporf/v1/sporf.js`);
                const plain = JSON.parse(await policy());
                const sporf = createSporf({ policy: plain });
                const under = (more) => createSporf({ policy: { ...plain, version: 2, ...more } }).fetch('/echo');
                const having = (baseline) => under({ baselines: { ...plain.baselines, other: baseline } });
                const puzzle = () => new Response('', { status: 429, headers: { 'Sporf-Puzzle': 'a' } });
                const needs = [
                    () => sporf.subscribe('/events', { lastEventId: '1' }).closed,
                    async () => openFile(await sporf.fetch('/echo')),
                    () => verifyReceipt('{}', plain),
                    () => sporf.fetchStatic(['/page']),
                    () => createSporf({ policy: plain, fetch: puzzle }).fetch('/echo'),
                    () => having({ boots: [{ name: 'a', secureBoot: true, events: [] }] }),
                    () => having({ ima: { signers: [{ name: 'a', publicKey: plain.machines[0].attestationKey }] } }),
                    () => under({ issuers: [{}] }),
                    () => under({ requiredSources: [{ origin: app, path: '/echo', sources: ['https://b.example'] }] }),
                ];
                const seen = [];
                for (const need of [...needs, ...needs.slice(0, 1)]) {
                    performance.clearResourceTimings();
                    const outcome = await need().then(() => 'done', (error) => error.verdict.reason ?? error.kind);
                    const parts = performance.getEntriesByType('resource').map(({ name }) => /(\\w+)\\.\\w+\\.js/.exec(name)?.[1]);
                    seen.push(`${parts.filter(Boolean)}: ${outcome}`);
                }
                return seen;
                """);

        assertThat(seen)
                .isEqualTo(List.of(
                        "streams: done",
                        "files: malformed",
                        "receipts: done",
                        "static: unsigned",
                        "puzzles: unavailable",
                        "boot: done",
                        "signers: done",
                        "issuers: policy",
                        "sources: source-missing",
                        ": done"));
    }

    @Test
    void aPartThatWasChangedDoesNotRunAndIsTriedAgain() {
        try (TamperingRelay relay = new TamperingRelay(browser.url())) {
            String part = (String) browser.run("""
                    window.relayed = (await import('%ssporf/v1/sporf.js')).createSporf({ policy: await policy() });
                    return 'sporf/v1/' + /static\\.\\w+\\.js/.exec(await (await fetch('/sporf/v1/sporf.js')).text());
                    """.formatted(relay.url()));
            relay.change(part, reply -> {
                reply.fields.remove("Content-Encoding");
                reply.body = "window.swapped = true;".getBytes(UTF_8);
            });
            String use = "return `${await failure(relayed.fetchStatic([]))}; swapped: ${window.swapped}`;";
            // As a Link field would, which gets a module into the page with no hash.
            browser.run("""
                    const link = { rel: 'modulepreload', href: '%s' };
                    await new Promise((onload) => document.head.append(Object.assign(document.createElement('link'), link, { onload })));
                    """.formatted(relay.url().resolve(part)));

            assertThat(browser.run(use))
                    .asString()
                    .matches("SporfError: unavailable: the part static.* could not be loaded.*; swapped: undefined");
            relay.behave();
            assertThat(browser.run(use)).isEqualTo("no failure; swapped: undefined");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "default-src 'none'; script-src 'nonce-n0nce' | 0",
                "script-src 'nonce-n0nce' 'strict-dynamic'; require-trusted-types-for 'script'; trusted-types sporf | 0",
                "trusted-types other | 0",
                "require-trusted-types-for 'script'; trusted-types other | .*could not be loaded.*TrustedScriptURL.*"
            })
    void aPartLoadsUnderAStrictPolicyOrSaysWhyNot(String csp, String outcome) {
        Object seen = browser.runUnder(csp, """
                const files = sporf.createSporf({ policy: {} }).fetchStatic([]);
                return files.then(({ length }) => String(length), ({ message }) => message);
                """);

        assertThat(seen).asString().matches(outcome);
    }

    @Test
    void aWorkerLoadsAPartToo() {
        Object seen = browser.run("""
                const script = `
                    import { createSporf } from '${app}/sporf/v1/sporf.js';
                    postMessage(await createSporf({ policy: {} }).fetchStatic([]).catch(String));`;
                const worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })), { type: 'module' });
                return (await new Promise((resolve) => (worker.onmessage = resolve))).data;
                """);

        assertThat(seen).isEqualTo(List.of());
    }

    @Test
    void itTakesThePlaceOfFetch() {
        Object seen = browser.run("""
                window.fetch = createSporf({ policy: await policy() }).fetch;
                const form = new FormData();
                form.set('file', new Blob(['a file']), 'a.txt');
                const seen = [];
                for (const [url, init] of [
                    ['/echo'],
                    ['/echo?'],
                    [new URL('/x/../echo?q=%2f+\\u65e5#top', location)],
                    ['/echo', { method: 'POST' }],
                    ['/echo', { method: 'POST', body: '!' }],
                    ['/echo', { method: 'PUT', body: new Blob(['?']).stream(), duplex: 'half' }],
                    [new Request('/upload', { method: 'POST', body: form })],
                    ['/echo', { method: 'HEAD' }],
                    ['/empty'],
                ]) {
                    const response = await fetch(url, init);
                    await response.sporf.sealed;
                    seen.push(`${response.status} ${new URL(response.url).pathname} ${await response.text()}`);
                }
                return seen;
                """);

        assertThat(seen)
                .isEqualTo(List.of(
                        "200 /echo hello",
                        "200 /echo hello",
                        "200 /echo hello",
                        "200 /echo hello",
                        "200 /echo hello!",
                        "200 /echo hello?",
                        "200 /upload a file",
                        "200 /echo ",
                        "204 /empty "));
    }

    @ParameterizedTest
    @CsvSource({
        "/plain, rejected sent=true unsigned",
        "/moved, unavailable sent=true .* redirect",
        "/altered, network sent=true .* digest"
    })
    void whatCannotBeVerifiedSaysWhy(String path, String expected) {
        assertThat(browser.run("return failure(createSporf({ policy }).fetch('" + path + "'));"))
                .asString()
                .containsPattern(expected);
    }

    @Test
    void itWorksUnderAxiosWithCsrfTokens() throws Exception {
        assertThat(NodeJs.run("--eval", "require.resolve('axios')").exit()).isZero();

        Object seen = browser.run("""
                const { default: axios } = await import('/axios.js');
                const sporf = createSporf({ policy });
                const api = axios.create({ adapter: 'fetch', env: { fetch: sporf.fetch } });
                document.cookie = 'XSRF-TOKEN=secret';
                const { sporf: after } = await sporf.fetch('/echo');
                const { data } = await api.post('/guarded', { text: 'hi' }, { fetchOptions: { after } });
                const state = after.state;
                const refused = await api.post('/guarded', {}, { withXSRFToken: false }).catch((error) => error);
                const unsigned = await api.get('/plain').catch((error) => error);
                return [data.text, state, refused.response.status, unsigned.cause.verdict.reason].join();
                """);

        assertThat(seen).isEqualTo("hi,sealed,403,unsigned");
    }

    @Test
    void aSwappedCookieIsNoticed() {
        Object seen = browser.run("""
                const sporf = createSporf({ policy, subject: 'ada' });
                document.cookie = 'user=ada';
                const { subject } = (await sporf.fetch('/echo')).sporf.details;
                document.cookie = 'user=bob';
                return `${subject}, ${await failure(sporf.fetch('/echo'))}`;
                """);

        assertThat(seen).asString().startsWith("ada, rejected sent=true wrong-subject");
    }

    @Test
    void aPageOnAnotherOriginVerifies() {
        browser.open("localhost");

        Object seen = browser.run("""
                const response = await createSporf({ policy }).fetch(`${app}/echo`, { method: 'POST', body: '!' });
                return [response.type, await response.text(), (await response.sporf.sealed).verdict].join();
                """);

        assertThat(seen).isEqualTo("cors,hello!,sealed");
    }

    @Test
    void reportOnlyChangesNothing() {
        Object seen = browser.run("""
                const sporf = createSporf({ policy, reportOnly: true });
                const seen = [];
                for (const [url, init] of [['/echo'], ['/plain'], ['/moved', { method: 'POST', body: '!' }]]) {
                    const response = await sporf.fetch(url, init);
                    const text = await response.text();
                    await failure(response.sporf.sealed);
                    seen.push(`${text} ${response.redirected} ${response.sporf.state}`);
                }
                return seen;
                """);

        assertThat(seen).isEqualTo(List.of("hello false sealed", "plain false rejected", "hello true unavailable"));
    }

    @Test
    void aLoaderCarriesATabOverAReleaseThatAFixedPolicyRejects() throws Exception {
        browser.run("""
                window.clients = [createSporf({ policy }), createSporf({ policy: await policy() })];
                await Promise.all(clients.map(async (sporf) => (await sporf.fetch('/echo')).sporf.sealed));
                """);
        browser.measure("release-", 1);

        Object seen = browser.run("""
                return Promise.all(clients.map((sporf) => failure(sporf.fetch('/echo').then((r) => r.sporf.sealed))));
                """);

        assertThat(seen).asString().startsWith("[no failure, rejected sent=true measurement-not-allowed");
    }

    @Test
    void aKeyChangeNeedsNoProof() {
        Object seen = browser.run("""
                let warm = false;
                const never = new Promise(() => {});
                const sporf = createSporf({
                    policy,
                    passUnverified: ['Signature-Input'],
                    fetch: (request) => warm && /\\/(keys|measurements)\\//.test(request.url) ? never : fetch(request),
                });
                const keyOf = (response) => response.headers.get('Signature-Input').match(/keyid="(.*?)"/)[1];
                await sporf.fetch('/echo');
                const first = await sporf.fetch('/echo');
                warm = true;
                for (;;) {
                    const response = await sporf.fetch('/echo');
                    await response.sporf.sealed;
                    if (keyOf(response) !== keyOf(first)) {
                        return response.sporf.state;
                    }
                }
                """);

        assertThat(seen).isEqualTo("sealed");
    }

    @Test
    void aWrongClockIsCorrectedOrNamed() {
        Object seen = browser.run("""
                const now = Date.now;
                Date.now = () => now() + 3_600_000;
                const corrected = await createSporf({ policy, timeUrl }).fetch('/echo');
                const named = await failure(createSporf({ policy }).fetch('/echo'));
                return `${(await corrected.sporf.sealed).verdict}, ${named}`;
                """);

        assertThat(seen).asString().matches("sealed, rejected sent=true stale: This device's clock is \\d+ s ahead.*");
    }

    @Test
    void aMarkFollowsItsProofAndKeepsNoElementAlive() {
        Object seen = browser.run("""
                const { promise: released, resolve: release } = Promise.withResolvers();
                const slowly = async (request) => {
                    await (request.url.includes('/seals/') && released);
                    return fetch(request);
                };
                const sporf = createSporf({ policy, fetch: slowly });
                const proof = (await sporf.fetch('/echo')).sporf;
                const dropped = new WeakRef(document.createElement('p'));
                sporf.mark(dropped.deref(), proof);
                sporf.mark(document.body, proof);
                await new Promise((resolve) => setTimeout(resolve));
                await gc({ type: 'major', execution: 'async' });
                const before = [dropped.deref() === undefined, document.body.dataset.sporf];
                release();
                await proof.sealed;
                return [...before, document.body.dataset.sporf].join();
                """);

        assertThat(seen).isEqualTo("true,provisional,sealed");
    }

    @Test
    void aLongListTravelsOnceAndIsReplayedAtEachVisit(@TempDir Path directory) throws Exception {
        String fetch = """
                const sporf = createSporf({ policy: args[2] });
                const outcome = await failure(sporf.fetch('/echo').then((response) => response.sporf.sealed));
                """;
        String visit = fetch + "return outcome;";
        String visitUntilStored = fetch + """
                while ((await (await caches.open('sporf-ima-1')).keys()).length === 0) {
                    await new Promise((resolve) => setTimeout(resolve, 10));
                }
                return outcome;
                """;
        try (BusyHost host = new BusyHost(directory)) {
            String policy = host.policy("/modules/**");
            // The list is that of two attestations, the web server's and its time authority's.
            long third = 2 * host.listBytes() / 3;
            SporfClient java = SporfClient.builder(Policy.parse(policy)).build();
            HttpRequest echo =
                    HttpRequest.newBuilder(host.url().resolve("/echo")).build();

            java.send(echo).awaitSeal();
            long firstVisit = host.takeSent();
            System.out.println("A first visit fetched " + firstVisit + " bytes of a list of " + host.listBytes());
            assertThat(firstVisit).isBetween(32L * BusyHost.ENTRIES, third);
            assertThat(browser.visit(host.url(), policy, visitUntilStored)).isEqualTo("no failure");
            assertThat(host.takeSent()).isEqualTo(firstVisit);

            String stricter = host.policy("/modules/java.base/**");
            assertThat(browser.visit(host.url(), stricter, visit)).asString().contains("measurement-not-allowed");
            assertThat(host.takeSent()).isZero();

            // What a page has stored is only a guess. The browser's own cache then has the right blocks.
            String damage = """
                    const store = await caches.open('sporf-ima-1');
                    const [name] = await store.keys();
                    const list = await (await store.match(name)).bytes();
                    list[list.length - 2] ^= 1;
                    await store.put(name, new Response(list));
                    """;
            String untilMended = """
                    while ((await (await store.match(name)).bytes()).at(-2) === list.at(-2)) {
                        await new Promise((resolve) => setTimeout(resolve, 10));
                    }
                    return outcome;
                    """;
            assertThat(browser.visit(host.url(), policy, damage + fetch + untilMended))
                    .isEqualTo("no failure");
            assertThat(host.takeSent()).isZero();

            host.restartAfter(10);
            assertThat(browser.visit(host.url(), policy, visit)).isEqualTo("no failure");
            long returnVisit = host.takeSent();
            System.out.println("A return visit after a restart and 10 new entries fetched " + returnVisit);
            assertThat(returnVisit).isBetween(10L * 32, 10L * 250);
            java.send(echo).awaitSeal();
            assertThat(host.takeSent()).isBetween(returnVisit, 2 * returnVisit);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE) // Every later client would have to replay the log.
    void aTimerKeepsTickingWhileALongLogIsReplayed() throws Exception {
        browser.run("window.before = JSON.parse(await policy());");
        browser.measure("plugins/", 100_000);

        Object seen = browser.run("""
                Object.values(before.baselines).forEach((baseline) => (baseline.application.excludes = ['plugins/*']));
                const stored = new Map();
                const storing = async (request) => {
                    const response = await fetch(request);
                    if (request.url.includes('/measurements/')) {
                        stored.set(request.url, await response.clone().bytes());
                    }
                    return response;
                };
                await createSporf({ policy: before, fetch: storing }).fetch('/echo');

                // From memory, so that no wait for the network gives the timer its turn.
                let blocks = 0;
                const fromMemory = (request) => {
                    if (!stored.has(request.url)) {
                        return fetch(request);
                    }
                    blocks++;
                    const start = (stream) => (stream.enqueue(stored.get(request.url)), stream.close());
                    return { status: 200, ok: true, headers: new Headers(), body: new ReadableStream({ start }) };
                };
                const ticksAt = new Set();
                const timer = setInterval(() => ticksAt.add(blocks));
                const { details } = (await createSporf({ policy: before, fetch: fromMemory }).fetch('/echo')).sporf;
                clearInterval(timer);
                const midway = [...ticksAt].some((block) => block > 1 && block < blocks - 1);
                return [details.measurements.application > 100_000, midway].join();
                """);

        assertThat(seen).isEqualTo("true,true");
    }
}
