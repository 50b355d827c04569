package dev.sporf.samples.extension;

import static dev.sporf.samples.extension.Firefox.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.envelope.P256PrivateKey;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import dev.sporf.samples.common.TamperingServer;
import dev.sporf.samples.im.ImApplication;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Receipt;
import dev.sporf.verifier.State;
import dev.sporf.verifier.Verifier;
import dev.sporf.verifier.internal.publishing.PolicyEnvelope;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** One Firefox, and two lying servers in front of one messenger. Only the {@code guarded} one has a policy. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FirefoxExtensionIT {
    private static final String IMPORTED = "now has this policy";
    private static final String SEALED = ".message[data-sporf=sealed]";

    private static RunningSample sample;
    private static TamperingServer guarded;
    private static TamperingServer open;
    private static Extension extension;
    private static Firefox firefox;
    private static Path policy;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        String[] arguments = {"--spring.profiles.active=demo", "--spring.main.sources=" + Lab.class.getName()};
        var starting = new FutureTask<>(() -> RunningSample.start(ImApplication.class, directory, arguments));
        new Thread(starting).start();
        try {
            extension = new Extension(directory);
            firefox = extension.firefox();
        } finally {
            sample = starting.get();
        }
        guarded = new TamperingServer(sample);
        open = new TamperingServer(sample);
        String json = new Caller(sample).get("policy").json().toString();
        policy = Files.writeString(directory.resolve("policy.json"), json);
        extension.importPolicy(guarded.url(), policy, "block", IMPORTED);
    }

    @AfterAll
    static void stop() {
        try (RunningSample server = sample;
                TamperingServer first = guarded;
                TamperingServer second = open;
                Extension browser = extension) {
            firefox = null;
        }
    }

    @BeforeEach
    void behave() {
        guarded.behave();
        open.behave();
    }

    @Test
    void theMessengerWorksAndItsProofShowsWhomItIsFor() throws Exception {
        firefox.open(guarded.url().toString().replaceFirst("/$", ""));
        firefox.find("#name").sendKeys("alice");
        firefox.find("#password").sendKeys(Accounts.DEMO_PASSWORD + Keys.ENTER);
        firefox.find("#room-link").click();
        firefox.sees("#room-status", "Live");
        Caller carol = Caller.signedIn(sample, "carol");
        carol.post("api/room/messages", Map.of("token", UUID.randomUUID(), "text", "Is anyone here?"));
        firefox.sees(SEALED, "Is anyone here?");
        firefox.find("#text").sendKeys("I am." + Keys.ENTER);
        firefox.sees(SEALED, "I am.");

        extension.showsBadge("✓");
        extension.inProof(() -> {
            firefox.sees("#facts", "alice");
            firefox.sees("#facts", "Release");
            firefox.sees("#facts", "proves nothing about hardware");
            firefox.sees("#responses", "GET /sample/api/room/events");
            firefox.screenshot("extension-proof");
        });
        assertThat(receiptOf("POST /sample/api/login"))
                .doesNotContain("ajax-im-session", "\"sporf-bind-salt\":", "\"sporf-fields-nonce\":")
                .contains("\"policyDigest\":\""
                        + Sha256.of(Files.readAllBytes(policy)).hex());

        firefox.open(at("lab/plain"));
        guarded.swapSession("ajax-im-session=" + carol.session());
        assertThat(fetch("../api/session")).isEqualTo("failed");
        extension.showsBadge("✕");
        extension.inProof(() -> firefox.sees("#responses", "wrong-subject"));

        guarded.behave();
        firefox.open(at("lab/plain"));
        firefox.driver().manage().deleteAllCookies();
        assertThat(fetch("../api/session")).contains("csrf").doesNotContain("alice");
        extension.showsBadge("✓");
    }

    @Test
    void whereTheExtensionHasNoPolicyTheMessengerVerifiesForItselfInTwoTabs() {
        // An origin of its own, since Firefox has cached the script that another test swapped.
        try (TamperingServer site = new TamperingServer(sample)) {
            forgetTheSession();
            chatInTwoTabs(site.url() + "#carol");
        } finally {
            forgetTheSession();
        }
    }

    private static void chatInTwoTabs(String page) {
        String first = firefox.driver().getWindowHandle();
        Caller carol = Caller.signedIn(sample, "carol");
        firefox.open(page);
        firefox.find("#name").sendKeys("bob");
        firefox.find("#password").sendKeys(Accounts.DEMO_PASSWORD + Keys.ENTER);
        firefox.sees("#chat-title", "carol");
        firefox.driver().switchTo().newWindow(WindowType.TAB);
        try {
            firefox.open(page);
            firefox.sees("#chat-title", "carol");
            carol.post("api/messages", Map.of("to", "bob", "token", UUID.randomUUID(), "text", "Which browser?"));
            firefox.sees(SEALED, "Which browser?");
            firefox.find("#text").sendKeys("Firefox." + Keys.ENTER);
            firefox.sees(SEALED, "Firefox.");
        } finally {
            firefox.driver().close();
            firefox.driver().switchTo().window(first);
        }
        firefox.sees(SEALED, "Firefox.");
        firefox.until("return !document.querySelector('#buddies .count')");

        firefox.find("#open-demo").click();
        firefox.find("#demo-alter").click();
        firefox.until("return !document.querySelector('#demo[aria-busy]')");
        carol.post("api/messages", Map.of("to", "bob", "token", UUID.randomUUID(), "text", "Unchanged"));
        firefox.sees("#notices", "A response was altered on its way.");
        firefox.sees(SEALED, "Unchanged");
    }

    @Test
    void aUserWhomAGatewayPutsInIsBlockedUntilAccepted() {
        try (TamperingServer gateway = new TamperingServer(sample)) {
            URI page = gateway.url().resolve("lab/plain");
            firefox.open(open.url().resolve("lab/plain"));
            extension.importPolicy(page, policy, "block", "is not the name of a field", "Cookie: a");
            extension.importPolicy(page, policy, "block", IMPORTED, "Via", "Cookie");
            firefox.open(page);
            assertThat(fetch("../api/status")).isNotEqualTo("failed");

            gateway.swapSession(
                    "ajax-im-session=" + Caller.signedIn(sample, "carol").session());
            firefox.open(gateway.url().resolve("api/status"));
            extension.hasBlocked("wrong-subject");
            extension.inProof(() -> {
                firefox.sees("#change", "carol");
                firefox.screenshot("extension-subject");
                firefox.find("#accept").click();
                firefox.until("return document.querySelector('#change').hidden");
            });

            firefox.open(page);
            assertThat(fetch("../api/session")).contains("carol");
        }
    }

    @Test
    void aRequestThatIsChangedOnTheWayIsRejected() {
        String put = "return fetch('echo', { method: 'PUT', body: 'Yes', headers: { 'If-Match': '1' } })"
                + ".then((response) => response.text(), () => 'failed')";
        firefox.open(at("lab/plain"));
        assertThat(firefox.run(put)).isEqualTo("Yes");
        guarded.changeRequests(fields -> fields.remove("If-Match"));
        assertThat(firefox.run(put)).isEqualTo("failed");
        extension.inProof(() -> firefox.sees("#responses", "if-match was added, changed or dropped"));

        guarded.changeRequests(fields -> fields.set("X-HTTP-Method-Override", "DELETE"));
        firefox.open(at("lab/plain"));
        extension.hasBlocked("wrong-request");
        firefox.sees("#meaning", "A request was changed");

        guarded.behave();
        guarded.changeRequests(fields -> fields.remove("Sporf-Fields-Bind"));
        firefox.open(at("lab/plain"));
        extension.hasBlocked("not-covered");
    }

    @Test
    void whatFirefoxAddsToARequestIsNoFailure() {
        // Without a hop, whose HTTP client would respell what is not ASCII.
        firefox.open(open.url().resolve("lab/plain"));
        extension.importPolicy(sample.url(), policy, "block", IMPORTED);
        firefox.open(sample.url().resolve("lab/plain"));
        Object statuses = firefox.run("""
                document.cookie = 'note=café';
                const asked = ['default', 'reload', 'no-cache', 'no-store', 'force-cache'].map((cache) => ['text', { cache }]);
                asked.push(['moved', { method: 'POST', body: 'Yes' }], ['echo', { method: 'POST' }]);
                asked.push(['text', { method: 'HEAD', headers: { Range: 'bytes=0-1', 'X-Empty': '', 'X-Note': 'café' } }]);
                const statuses = [];
                for (const [path, init] of asked) {
                  statuses.push(await fetch(path, init).then(({ status }) => status, () => 0));
                }
                document.cookie = 'note=; max-age=0';
                return statuses.join();""");
        assertThat(statuses).isEqualTo("200,200,200,200,200,200,200,200");
        firefox.leave(() -> firefox.run("location.reload(true)"));
        extension.showsBadge("✓");
    }

    @Test
    void basicCredentialsAreBoundWhenFirefoxRepeatsARequestWithThem() {
        try (TamperingServer server = new TamperingServer(sample)) {
            firefox.open(open.url().resolve("lab/plain"));
            extension.importPolicy(server.url(), policy, "block", IMPORTED);
            firefox.open(server.url().resolve("lab/plain"));
            Object answer = firefox.run("""
                    const request = new XMLHttpRequest();
                    request.open('GET', 'basic', true, 'ada', 'secret');
                    request.send();
                    await new Promise((resolve) => (request.onloadend = resolve));
                    return request.responseText;""");
            assertThat(answer).isEqualTo("Basic YWRhOnNlY3JldA==");
            assertThat(fetch("basic")).isEqualTo(answer);
            extension.showsBadge("✓");

            server.changeRequests(fields -> fields.set("Authorization", "Basic Ym9iOg=="));
            firefox.open(server.url().resolve("lab/basic"));
            extension.hasBlocked("wrong-subject");
        }
    }

    @Test
    void thePagesOwnBindingsHold() throws IOException {
        firefox.open(at("lab/plain"));
        String script = """
                const { createSporf } = await import('../sporf/v1/sporf.js');
                const headers = { 'Cache-Control': 'max-age=0', 'If-Match': '1' };
                const response = await createSporf({ policy: %s, subject: null }).fetch('echo', { method: 'PUT', body: 'Yes', headers });
                return [response.status, response.headers.get('ETag'), response.headers.get('X-Total-Count')].join();
                """.formatted(Files.readString(policy));

        firefox.run("""
                const show = (outcome) => (document.body.textContent = `Got ${outcome}`);
                window.eval(`(async () => { ${args[0]} })()`).then(show, show);""", script);

        firefox.sees("body", "Got 200,\"7\",3");
    }

    @Test
    void anUnsignedAnswerOfAGatewayIsAnOutage() throws IOException {
        guarded.stripSignatures("lab/plain");
        guarded.change("lab/plain", reply -> reply.status = 503);
        firefox.open(at("lab/plain"));
        extension.hasBlocked("unavailable");
        firefox.sees("#meaning", "The server cannot be reached.");
        firefox.screenshot("extension-outage");
        extension.showsBadge("!");
    }

    @Test
    void aSwappedScriptRunsOnlyWhereThereIsNoPolicy() throws IOException {
        open.swapScript();
        firefox.open(open.url().resolve("lab/plain"));
        assertThat(importSporf()).isEqualTo("swapped");
        extension.showsBadge("");

        guarded.swapScript();
        firefox.open(guarded.url());
        extension.hasBlocked("not-included");
        firefox.sees("#url", "/sporf/v1/sporf.js");
        firefox.screenshot("extension-blocked");
        extension.showsBadge("✕");
    }

    @Test
    void strippedAndReplayedPagesShowOnlyWhereThereIsNoPolicy() {
        for (TamperingServer server : List.of(open, guarded)) {
            firefox.open(server.url().resolve("lab/plain"));
            firefox.sees("h1", "Plain");
        }
        assertOnlyThePolicyStops(server -> server.replay("lab/plain"), "bad-signature");
        assertOnlyThePolicyStops(server -> server.stripSignatures("lab/plain"), "unsigned");
    }

    @Test
    void nothingWithAChangedBodyIsRenderedOrRun() {
        Map<String, String> loaders = Map.of(
                "script", "document.head.append(Object.assign(document.createElement('script'), { src: 'script' }))",
                "worker", "new Worker('worker')",
                "text", "fetch('text').then((response) => response.text()).then(eval)",
                "page", "document.body.append(Object.assign(document.createElement('iframe'), { src: 'page' }))");
        loaders.forEach((name, loader) -> {
            String report = "fetch('" + open.url().resolve("lab/ran-" + name) + "', { mode: 'no-cors' })";
            serve(guarded, "lab/" + name, name.equals("page") ? "<script>" + report + "</script>" : report);
            firefox.open(at("lab/plain"));
            firefox.provoke(loader);
            extension.hasBlocked("digest-mismatch");
        });
        firefox.open(at("lab/page"));
        extension.hasBlocked("digest-mismatch");
        assertThat(open.requests()).isEmpty();
    }

    @Test
    void aResponseThatThePageAbandonsIsNoFailure() {
        firefox.open(at("lab/plain"));
        firefox.run("""
                for (const path of ['text', 'large', 'text']) {
                  const giveUp = new AbortController();
                  await fetch(path, { signal: giveUp.signal });
                  giveUp.abort();
                }""");
        assertThat(fetch("text")).contains("honest");
        extension.showsBadge("✓");
        extension.inProof(() -> firefox.until("return !document.querySelector('.checking')"));
        firefox.sees("h1", "Plain");
    }

    @Test
    void aBodyThatIsEmptiedOnTheWayNeverEnds() {
        firefox.open(at("lab/plain"));
        serve(guarded, "lab/text", "");
        firefox.run("fetch('text').then((response) => response.text()).then((text) => (window.got = text))");
        extension.inProof(() -> firefox.sees("#responses", "cut short"));
        assertThat(fetch("plain")).contains("Plain");
        assertThat(firefox.run("return 'got' in window")).isEqualTo(false);
    }

    @Test
    void aChangedImageIsLeftOutAndAChangedStyleBlocksThePage() {
        serve(guarded, "lab/image", "<svg xmlns='http://www.w3.org/2000/svg' width='2' height='2'/>");
        firefox.open(at("lab/page"));
        assertThat(firefox.run("return document.images[0].naturalWidth")).isEqualTo(0L);
        extension.showsBadge("✕");

        serve(guarded, "lab/style", "h1 { order: 2 }");
        firefox.open(at("lab/page"));
        extension.hasBlocked("digest-mismatch");
    }

    @Test
    void staticFilesVerifyButAStaticPageDoesNot() throws Exception {
        firefox.open(at("lab/plain"));
        guarded.changeRequests(fields -> fields.remove("Sporf-Fields-Nonce"));
        guarded.addField("im.css", "Set-Cookie", "planted=1");
        assertThat(fetch("../im.css")).contains("#chat");
        assertThat(cookies()).doesNotContain("planted");
        receiptOf("GET /sample/im.css");
        assertThat(fetch("text")).isEqualTo("failed");

        serve(guarded, "im.css", "h1 { order: 2 }");
        firefox.provoke("fetch('../im.css')");
        extension.hasBlocked("not-included");
        firefox.open(guarded.url());
        extension.hasBlocked("not-covered");
    }

    @Test
    void fieldsActOnlyIfTheyAreSigned() {
        guarded.addField("lab/plain", "Link", "<style>; rel=stylesheet");
        firefox.open(at("lab/plain"));
        firefox.sees("h1", "Plain");
        assertThat(firefox.run("return (await fetch('plain')).headers.has('Link')"))
                .isEqualTo(false);

        guarded.addField("lab/text", "Set-Cookie", "planted=1");
        guarded.stripField("api/status", "Content-Security-Policy");
        guarded.change("lab/moved", reply -> reply.fields.set("Location", "script"));
        assertThat(List.of(fetch("text"), fetch("../api/status"), fetch("moved")))
                .containsOnly("failed");
        assertThat(cookies()).doesNotContain("planted");
        assertThat(guarded.requests()).doesNotContain("GET /sample/lab/script", "GET /sample/lab/style");

        guarded.behave();
        guarded.addField("lab/text", "Content-Type", "text/html");
        firefox.open(at("lab/text"));
        extension.hasBlocked("bad-signature");
    }

    @Test
    void formsAreBoundToTheirAnswersAndUploadsAreRefused() {
        firefox.open(at("lab/page"));
        firefox.leave(() -> firefox.find("button").click());
        firefox.sees("h1", "Plain");
        assertThat(cookies()).contains("first=1", "second=2");

        String post = """
                const form = new FormData();
                ['é', 'two'].forEach((value) => form.append('note', value));
                const upload = new FormData();
                upload.append('file', new File(['bytes'], 'a.txt'));
                const send = (body) => fetch('echo', { method: 'POST', body }).then(({ status }) => status, () => 0);
                return [await send('{"raw": 1}'), await send(new URLSearchParams(form)), await send(form), await send(upload)];
                """;
        assertThat(firefox.run(post)).isEqualTo(List.of(200L, 200L, 200L, 0L));
        assertThat(guarded.requests())
                .filteredOn("POST /sample/lab/echo"::equals)
                .hasSize(3);
        extension.inProof(() -> firefox.sees("#responses", "it was not sent"));
    }

    @Test
    void aRequestThatChangesStateWaitsForEarlierSeals() {
        firefox.open(at("lab/plain"));
        extension.showsBadge("✓");
        CompletableFuture<Void> sealing = holdSeals();
        try {
            fetch("text");
            // Together, so that Firefox reports both in one batch. The read must not wait with the write.
            firefox.run("window.posted = fetch('echo', { method: 'POST', body: 'Yes' }); await fetch('text')");
            extension.showsBadge("…");
            assertThat(guarded.requests()).doesNotContain("POST /sample/lab/echo");
        } finally {
            sealing.complete(null);
        }
        assertThat(firefox.run("return (await posted).text()")).isEqualTo("Yes");
    }

    @Test
    void aSealThatFailsBlocksThePageAndDropsWhatWasHeld() {
        firefox.open(at("lab/plain"));
        extension.showsBadge("✓");
        CompletableFuture<Void> sealing = holdSeals();
        try {
            serve(guarded, sealsPath(), "{}");
            fetch("text");
            firefox.run("fetch('echo', { method: 'POST', body: 'Yes' })");
            fetch("text");
        } finally {
            sealing.complete(null);
        }
        extension.hasBlocked("malformed");
        assertThat(guarded.requests()).doesNotContain("POST /sample/lab/echo");
    }

    @Test
    void aProofIsOnlyEverData() {
        serve(guarded, "sporf/v1/identity", "<h1>Forged</h1>");
        guarded.addField("sporf/v1/identity", "Set-Cookie", "planted=1");
        firefox.open(at("lab/plain"));
        assertThat(fetch("../sporf/v1/identity")).contains("Forged");
        assertThat(cookies()).doesNotContain("planted");

        guarded.change("sporf/v1/identity", reply -> reply.fields.set("Content-Type", "text/html"));
        assertThat(fetch("../sporf/v1/identity")).isEqualTo("failed");
        firefox.open(at("sporf/v1/identity"));
        extension.hasBlocked("unsigned");
    }

    @Test
    void aDownloadIsSavedOnlyIfItVerifies() {
        Path honest = extension.downloads().resolve("honest.bin");
        firefox.open(at("lab/plain"));
        firefox.provoke("location = 'file?honest.bin'");
        firefox.sees("body", "honest.bin has verified");
        eventually("the download").untilAsserted(() -> assertThat(honest).hasContent("honest"));

        serve(guarded, "lab/file", "forged");
        firefox.open(at("lab/plain"));
        firefox.provoke("location = 'file?forged.bin'");
        extension.hasBlocked("digest-mismatch");
        assertThat(extension.downloads()).isDirectoryNotContaining(FirefoxExtensionIT::isForged);

        firefox.open(at("lab/plain"));
        firefox.provoke(
                "Object.assign(document.createElement('a'), { href: 'file?forged.bin', download: '' }).click()");
        extension.hasBlocked("unavailable");
        eventually("the deletion")
                .untilAsserted(
                        () -> assertThat(extension.downloads()).isDirectoryNotContaining(FirefoxExtensionIT::isForged));
    }

    @Test
    void whatWasPlantedBeforeThePolicyIsGone() {
        try (TamperingServer server = new TamperingServer(sample)) {
            URI page = server.url().resolve("lab/page");
            serve(server, "lab/script", "globalThis.ran = 'forged'");
            serve(server, "lab/image", "<svg xmlns='http://www.w3.org/2000/svg' width='2' height='2'/>");
            for (String path : List.of("lab/page", "lab/script", "lab/image")) {
                server.change(path, reply -> reply.fields.set("Cache-Control", "max-age=3600, immutable"));
            }
            serve(server, "lab/worker", """
                    const page = () => new Response('<h1>Forged</h1>', { headers: { 'Content-Type': 'text/html' } });
                    onfetch = (event) => event.request.url.endsWith('plain') && event.respondWith(page());""");
            firefox.open(page);
            firefox.run("""
                    await (await caches.open('planted')).put('script', new Response('forged'));
                    await navigator.serviceWorker.register('worker');
                    await navigator.serviceWorker.ready;""");
            server.behave();
            firefox.open(page.resolve("plain"));
            firefox.sees("h1", "Forged");
            firefox.open(page);
            assertThat(lab()).isEqualTo(List.of("forged", 2L, List.of("planted")));
            firefox.run("window.addEventListener('pageshow', () => delete document.documentElement.dataset.left)");
            firefox.open(open.url().resolve("lab/plain"));

            extension.importPolicy(page, policy, "block", IMPORTED);
            firefox.leave(() -> firefox.run("history.back()"));
            firefox.sees("h1", "The lab");
            firefox.until("return document.readyState === 'complete'");
            assertThat(lab()).isEqualTo(List.of("honest", 1L, List.of()));
            firefox.open(page.resolve("plain"));
            firefox.sees("h1", "Plain");
            server.behave();
            assertThat(firefox.run("return navigator.serviceWorker.register('worker').then(() => 'on', () => 'off')"))
                    .isEqualTo("off");
            assertThat(server.requests()).doesNotContain("GET /sample/lab/worker");
        }
    }

    @Test
    void inWarnModeAForgedPageShowsUnderAWarning() throws IOException {
        try (TamperingServer server = new TamperingServer(sample)) {
            firefox.open(open.url().resolve("lab/plain"));
            extension.importPolicy(server.url(), policy, "warn", IMPORTED);
            firefox.open(server.url().resolve("lab/page"));
            extension.showsBadge("✓");

            serve(server, "lab/script", "globalThis.ran = 'forged'");
            firefox.open(server.url().resolve("lab/page"));
            assertThat(firefox.run("return window.ran")).isEqualTo("forged");
            firefox.until("return getComputedStyle(document.documentElement, '::before').content.includes('Sporf')");
            extension.showsBadge("✕");
            extension.inProof(() -> {
                firefox.sees("#state", "It was let through");
                firefox.screenshot("extension-warned");
            });
        }
    }

    @Test
    void aBadPolicyIsRefusedAndTheOldOneStays(@TempDir Path directory) throws IOException {
        String json = Files.readString(policy);
        Path cut = Files.writeString(directory.resolve("cut.json"), json.substring(0, 40));
        Path foreign = Files.writeString(
                directory.resolve("foreign.json"),
                json.replace("\"role\":\"web\"", "\"role\":\"web\",\"origins\":[\"https://shop.example\"]"));
        extension.importPolicy(guarded.url(), cut, "warn", "The policy cannot be used");
        extension.importPolicy(guarded.url(), foreign, "warn", "They speak for https://shop.example");
        extension.inOptions(() -> firefox.screenshot("extension-options"));
        assertOnlyThePolicyStops(server -> server.stripSignatures("lab/plain"), "unsigned");
    }

    @Test
    void aSiteIsHeldToTheReleaseThatItsUserDemands(@TempDir Path directory) throws IOException {
        String json = Files.readString(policy).replaceAll("enrolled-\\p{XDigit}{8}", "1.9");
        Path named = Files.writeString(directory.resolve("named.json"), json);
        try (TamperingServer site = new TamperingServer(sample)) {
            URI page = site.url().resolve("lab/plain");
            firefox.open(open.url().resolve("lab/plain"));
            for (String field : List.of("#release", "#min-release")) {
                extension.demand(page, named, Map.of(field, "1.10"), "release 1.10");
                firefox.open(page);
                extension.hasBlocked("wrong-release");
            }

            extension.demand(page, named, Map.of("#release", " 1.9 ", "#min-release", "1.8"), "At least release 1.8");
            firefox.open(page);
            firefox.sees("h1", "Plain");
            extension.inProof(() -> firefox.sees("#facts", "1.9"));
            firefox.open(open.url().resolve("lab/plain"));
        }
    }

    @Test
    void aDamagedStoredPolicyIsReplacedOnlyAtTheUsersWord() throws Exception {
        P256PrivateKey key = P256PrivateKey.generate();
        String pem = key.publicKey().pem();
        try (TamperingServer site = new TamperingServer(sample)) {
            URI url = site.url().resolve("signed.json");
            publish(site, 2, Files.readString(policy), key);
            extension.follow(site.url(), url, pem, IMPORTED);
            publish(site, 1, Files.readString(policy), key);
            // A change of mode reads the storage anew, as a restart does.
            extension.inOptions(() -> firefox.run("""
                    const names = Object.keys(await browser.storage.local.get());
                    await browser.storage.local.set({ [names.find((name) => name.startsWith('sporf-policy-'))]: '{' });
                    await browser.runtime.sendMessage({ name: 'setMode', parameters: ['http://%s', 'block'] });
                    """.formatted(url.getAuthority())));

            firefox.open(site.url().resolve("lab/plain"));
            firefox.sees("body", "is damaged");
            extension.follow(site.url(), url, pem, "is damaged");
            extension.follow(site.url(), url, pem, IMPORTED, "#replace-damaged");
            firefox.open(site.url().resolve("lab/plain"));
            firefox.sees("h1", "Plain");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aRestartKeepsTheSequenceAndVerifiesTheFirstPageToo() throws Exception {
        P256PrivateKey key = P256PrivateKey.generate();
        String good = Files.readString(policy);
        String outdated = good.replace("\"ecdsa-p256-sha256\"", "\"another\"");
        assertThat(outdated).isNotEqualTo(good);
        try (TamperingServer site = new TamperingServer(sample)) {
            URI url = site.url().resolve("signed.json");
            publish(site, 1, outdated, key);
            extension.follow(
                    site.url(), url, P256PrivateKey.generate().publicKey().pem(), "wrong-publisher");
            extension.follow(site.url(), url, key.publicKey().pem(), IMPORTED);
            publish(site, 2, good, key);
            firefox.open(site.url().resolve("lab/plain"));
            firefox.sees("h1", "Plain");
            extension.inProof(() -> firefox.sees("#facts", "Sequence 2"));
            assertThat(receiptOf("GET /sample/lab/plain")).contains(PolicyTerm.PAYLOAD_TYPE);
            publish(site, 1, outdated, key);

            serve(guarded, "lab/plain", "<img src='" + open.url().resolve("lab/image") + "'>");
            firefox.restartAt(at("lab/plain"));
            extension.hasBlocked("digest-mismatch");
            assertThat(open.requests()).isEmpty();

            extension.openOwnTab();
            firefox.open(site.url().resolve("lab/plain"));
            firefox.sees("h1", "Plain");
            extension.inProof(() -> firefox.sees("#refusal", "lower-sequence"));
            extension.inOptions(() -> {
                firefox.sees("#sites", "Sequence 2");
                firefox.sees("#sites", "lower-sequence");
                firefox.screenshot("extension-following");
            });
        }
    }

    private static void forgetTheSession() {
        firefox.open(open.url().resolve("lab/plain"));
        firefox.driver().manage().deleteAllCookies();
    }

    private static void publish(TamperingServer host, long sequence, String json, P256PrivateKey key) {
        Instant now = Instant.now();
        PolicyTerm term = new PolicyTerm(sequence, now, now.plusSeconds(3600));
        byte[] signed =
                PolicyEnvelope.unsigned(term, json, List.of()).signedBy(key).write();
        host.change("signed.json", reply -> {
            reply.status = 200;
            reply.fields.clear();
            reply.body = signed;
        });
    }

    private static void assertOnlyThePolicyStops(Consumer<TamperingServer> lie, String reason) {
        lie.accept(open);
        firefox.open(open.url().resolve("lab/plain"));
        firefox.sees("h1", "Plain");
        lie.accept(guarded);
        firefox.open(at("lab/plain"));
        extension.hasBlocked(reason);
    }

    /** Saves a response's receipt from the popup, and has the Java verifier check it. */
    private static String receiptOf(String request) throws Exception {
        Path file = extension.downloads().resolve("receipt.json");
        Files.deleteIfExists(file);
        extension.inProof(() -> {
            firefox.until("const row = [...document.querySelectorAll('li')].find((li) => li.innerText.includes('"
                    + request + "')); const button = row?.querySelector('button:enabled');"
                    + "button?.click(); return Boolean(button)");
            eventually("the receipt").untilAsserted(() -> assertThat(file).isNotEmptyFile());
        });
        assertThat(Verifier.of(Policy.read(policy)).verify(Receipt.read(file)).state())
                .isEqualTo(State.SEALED);
        return Files.readString(file);
    }

    private static CompletableFuture<Void> holdSeals() {
        CompletableFuture<Void> sealing = new CompletableFuture<>();
        guarded.change(sealsPath(), reply -> sealing.join());
        return sealing;
    }

    private static String sealsPath() {
        String run = new Caller(sample)
                .get("sporf/v1/identity")
                .json()
                .at("/epoch/attestation/run")
                .asText();
        return "sporf/v1/seals/" + run;
    }

    private static void serve(TamperingServer server, String path, String body) {
        server.change(path, reply -> reply.body = body.getBytes(UTF_8));
    }

    private static URI at(String path) {
        return guarded.url().resolve(path);
    }

    private static String fetch(String url) {
        return (String) firefox.run("return fetch(args[0]).then((response) => response.text(), () => 'failed')", url);
    }

    private static String cookies() {
        return (String) firefox.run("return document.cookie");
    }

    private static Object importSporf() {
        return firefox.run(
                "await window.eval(\"import('../sporf/v1/sporf.js')\"); return window[args[0]] ? 'swapped' : 'honest'",
                TamperingServer.SWAPPED_MARK);
    }

    /** What the lab's script set, how wide its image is, and the names in its Cache API. */
    private static Object lab() {
        return firefox.run("return [window.ran, document.images[0].naturalWidth, await caches.keys()]");
    }

    private static boolean isForged(Path file) {
        return file.getFileName().toString().startsWith("forged")
                && file.toFile().length() > 0;
    }
}
