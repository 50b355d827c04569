package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.protocol.source.ListedSource;
import dev.sporf.internal.protocol.source.ListedSource.Failed;
import dev.sporf.internal.protocol.source.ListedSource.Verified;
import dev.sporf.internal.protocol.source.SourceList;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.Policy;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** What a gateway on Tomcat lists and relays, read from the wire. */
@Tag("slow")
@Timeout(60)
class GatewayTest {
    private static final ExecutorService OWN_THREAD = Executors.newSingleThreadExecutor();
    private static final AtomicInteger DECORATED = new AtomicInteger();
    private static final AtomicInteger CALLS = new AtomicInteger();

    private static TestServer backEnd;
    private static Path policy;
    private static RunningApp gateway;

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    @Import({Calls.class, Handlers.class})
    static class Gateway {
        @Bean
        TaskDecorator usersOwn() {
            return task -> () -> {
                DECORATED.incrementAndGet();
                task.run();
            };
        }
    }

    static class Calls {
        @Autowired
        ApplicationContext context;

        String get(String client, String path) {
            RestClient.Builder builder =
                    context.getBean("sporf." + client + "RestClientBuilder", RestClient.Builder.class);
            return builder.build().get().uri(backEnd.url(path)).retrieve().body(String.class);
        }

        String get() {
            return get("stock", "/api/secret");
        }

        @Async
        public CompletableFuture<String> getLater() {
            return CompletableFuture.completedFuture(get());
        }
    }

    @RestController
    @SporfSigned
    record Handlers(
            Calls calls,
            @Qualifier("stock") WebClient.Builder reactive,
            @Qualifier("applicationTaskExecutor") AsyncTaskExecutor executor) {
        @CrossOrigin
        @GetMapping("/call")
        String call(
                @RequestParam(defaultValue = "stock") String via,
                @RequestParam(defaultValue = "/api/secret") String path,
                @RequestParam(defaultValue = "1") int times,
                HttpServletResponse response) {
            IntStream.range(0, times).forEach(i -> calls.get(via, path));
            response.setHeader(SourceList.FIELD, "list=()");
            return "ok";
        }

        @GetMapping("/reset")
        String reset(HttpServletResponse response) {
            calls.get();
            response.reset();
            return "ok";
        }

        @GetMapping("/error-page")
        void errorPage(HttpServletResponse response) throws IOException {
            calls.get();
            response.sendError(409);
        }

        @GetMapping("/redirect")
        void redirect(HttpServletResponse response) throws IOException {
            response.sendRedirect("/" + calls.get());
        }

        @GetMapping("/callable")
        Callable<String> callable() {
            return calls::get;
        }

        @GetMapping("/task")
        WebAsyncTask<String> task() {
            return new WebAsyncTask<>(60_000L, new TaskExecutorAdapter(OWN_THREAD), calls::get);
        }

        @GetMapping("/deferred")
        DeferredResult<String> deferred() {
            DeferredResult<String> result = new DeferredResult<>();
            executor.execute(() -> result.setResult(calls.get()));
            return result;
        }

        @GetMapping("/async")
        CompletableFuture<String> async() {
            return calls.getLater();
        }

        @GetMapping("/container")
        void container(HttpServletRequest request) {
            AsyncContext async = request.startAsync();
            async.start(() -> {
                calls.get();
                async.complete();
            });
        }

        @GetMapping("/tracked")
        CompletableFuture<String> tracked() {
            return CompletableFuture.supplyAsync(calls::get, SourceTracking.forThisRequest(OWN_THREAD));
        }

        @GetMapping("/untracked")
        CompletableFuture<String> untracked() {
            return CompletableFuture.supplyAsync(calls::get, OWN_THREAD).exceptionally(Throwable::getMessage);
        }

        @GetMapping("/reactive")
        Mono<String> twoInTurn() {
            Mono<String> call = reactive.build().get().uri("/a").retrieve().bodyToMono(String.class);
            Scheduler here = Schedulers.fromExecutor(SourceTracking.forThisRequest(Runnable::run));
            return call.then(call.subscribeOn(here));
        }

        @GetMapping("/stream")
        SseEmitter stream() throws IOException {
            SseEmitter emitter = new SseEmitter();
            emitter.send(calls.get());
            emitter.complete();
            return emitter;
        }

        @GetMapping("/late")
        void late(HttpServletResponse response) throws IOException {
            response.setContentType("text/event-stream");
            response.flushBuffer();
            try {
                calls.get();
            } catch (IllegalStateException e) {
                response.getWriter().print("data:" + e.getMessage() + "\n\n");
            }
        }
    }

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        backEnd = TestServer.start(Files.createDirectory(directory.resolve("stock")))
                .handle((request, response) -> {
                    CALLS.incrementAndGet();
                    response.getWriter().print("hello");
                });
        policy = Files.writeString(
                directory.resolve("policy.json"),
                Policy.trustOnFirstUse(backEnd.url("")).toJson());
        String api = "url=" + backEnd.url("/api");
        List<List<String>> clients = List.of(
                List.of("stock", api, "sources=true"),
                List.of("open", api, "sources=true", "disclose=true"),
                List.of("reported", api, "sources=true", "report-only=true"),
                List.of("quiet", api),
                List.of("gone", "url=http://127.0.0.1:" + Programs.freePort(), "sources=true"));
        gateway = RunningApp.start(
                directory,
                Gateway.class,
                Stream.concat(
                                Stream.of("spring.task.execution.pool.core-size=1"),
                                clients.stream()
                                        .flatMap(client -> Stream.concat(
                                                        client.stream().skip(1), Stream.of("policy=" + policy))
                                                .map(property -> "sporf.clients." + client.get(0) + "." + property)))
                        .toArray(String[]::new));
    }

    @AfterAll
    static void stop() throws IOException {
        OWN_THREAD.shutdown();
        gateway.close();
        backEnd.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/call",
                "/reset",
                "/error-page",
                "/redirect",
                "/callable",
                "/task",
                "/deferred",
                "/async",
                "/container",
                "/tracked",
                "/stream"
            })
    void eachResponseListsItsOwnCallAndNoOther(String route) throws Exception {
        var both = List.of(gateway.getAsync(route), gateway.getAsync(route));
        List<ListedSource> first = sources(both.get(0).get()).sources();
        List<ListedSource> second = sources(both.get(1).get()).sources();

        assertThat(first).hasSize(1).isNotEqualTo(second);
        assertThat(second).hasSize(1);
        assertThat(first.get(0).origin()).isEqualTo(backEnd.url("").toString());
        assertThat(first.get(0).outcome()).isInstanceOf(Verified.class);
    }

    @Test
    void aReactiveClientsCallsAreListed() throws Exception {
        assertThat(sources(gateway.get("/reactive")).sources()).hasSize(2);
    }

    @Test
    void theUsersDecoratorStillRuns() throws Exception {
        int before = DECORATED.get();
        gateway.get("/async");

        assertThat(DECORATED).hasValueGreaterThan(before);
    }

    @Test
    void aCallOfNoRequestIsNotSentThoughItsThreadHasServedOne() throws Exception {
        gateway.get("/task");
        gateway.get("/tracked");
        gateway.get("/async");
        int before = CALLS.get();

        assertThat(gateway.get("/untracked").body()).contains("works for no request");
        assertThatThrownBy(gateway.context().getBean(Calls.class).getLater()::join)
                .hasMessageContaining("works for no request");
        assertThat(gateway.get("/late").body()).contains("the head of this stream has been sent");
        assertThat(CALLS).hasValue(before);
    }

    @Test
    void aHandlerCannotSetTheFieldAndAClientWithoutSourcesIsNotListed() throws Exception {
        HttpResponse<String> response = gateway.get("/call?via=quiet");

        assertThat(response.body()).isEqualTo("ok");
        assertThat(response.headers().allValues(SourceList.FIELD)).isEmpty();
    }

    @Test
    void aCallThatFailedOrWasOnlyReportedIsListed() throws Exception {
        HttpResponse<String> failed = gateway.get("/call?path=/plain/a");
        HttpResponse<String> reported = gateway.get("/call?path=/plain/a&via=reported");

        assertThat(List.of(failed.statusCode(), reported.statusCode())).containsExactly(500, 200);
        assertThat(List.of(outcome(failed), outcome(reported))).containsOnly(new Failed(true, "unsigned", null));
    }

    @Test
    void tooManyCallsOverflow() throws Exception {
        assertThat(sources(gateway.get("/call?times=16")).overflowed()).isFalse();
        assertThat(sources(gateway.get("/call?times=17")).overflowed()).isTrue();
    }

    @Test
    void theUrlIsShownOnlyWhereItIsDisclosed() throws Exception {
        assertThat(((Verified) outcome(gateway.get("/call"))).disclosure()).isNull();
        assertThat(((Verified) outcome(gateway.get("/call?via=open")))
                        .disclosure()
                        .base()
                        .toArray())
                .asString(StandardCharsets.ISO_8859_1)
                .contains("\"@path\";req: /api/secret");
    }

    @Test
    void aPageOfAnotherOriginMayReadTheField() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(gateway.url("/call"))
                .header("Origin", "https://page.example")
                .build();
        var response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding());

        assertThat(response.headers().allValues("Access-Control-Expose-Headers"))
                .anyMatch(line -> line.contains(SourceList.FIELD));
    }

    @Test
    void onlyTheProofsOfClientsWithSourcesAreRelayed() throws Exception {
        Verified source = (Verified) outcome(gateway.get("/call"));
        String key = "/keys/" + source.key();
        String log = "/measurements/" + source.key().run() + "/application?from=0&to=";

        assertThat(relayed("stock" + key).body()).contains(source.key().toString());
        assertThat(List.of(
                        "stock/seals/" + source.key().run() + "?leaf=" + source.leaf(),
                        "stock" + log + 1,
                        "stock" + log + 1025,
                        "stock/seals/" + "0".repeat(32) + "?leaf=1",
                        "stock/identity",
                        "quiet" + key,
                        "gone" + key))
                .map(path -> relayed(path).statusCode())
                .containsExactly(200, 200, 400, 404, 404, 404, 503);
        assertThat(relayed("stock/seals/" + source.key().run() + "?leaf=" + source.leaf() + "&have=")
                        .body())
                .as("a dense seal")
                .startsWith("\0");
        assertThat(relayed("gone" + key).body()).doesNotContain("127.0.0.1");
    }

    @Test
    void aHeadWithoutRoomForTheFieldStopsStartUp(@TempDir Path directory) {
        assertThatThrownBy(() -> RunningApp.start(
                        directory,
                        "sporf.clients.a.url=" + backEnd.url(""),
                        "sporf.clients.a.policy=" + policy,
                        "sporf.clients.a.sources=true",
                        "server.tomcat.max-http-response-header-size=4KB"))
                .hasStackTraceContaining("with its sources, needs");
    }

    private static HttpResponse<String> relayed(String path) {
        return gateway.getAsync("/sporf/v1/sources/" + path).join();
    }

    private static ListedSource.Outcome outcome(HttpResponse<String> response) {
        return sources(response).sources().get(0).outcome();
    }

    private static SourceList sources(HttpResponse<String> response) {
        assertThat(response.headers().firstValue("Signature-Input").orElseThrow())
                .as(response.body())
                .contains("\"sporf-sources\"");
        return SourceList.parse(String.join(", ", response.headers().allValues(SourceList.FIELD)));
    }
}
