package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.SporfTopic;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.web.embedded.jetty.JettyServletWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.session.MapSession;
import org.springframework.session.MapSessionRepository;
import org.springframework.session.config.annotation.web.http.EnableSpringHttpSession;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** A stream ends with its session, whoever keeps that. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class SessionStreamsTest {
    private static final String CONTEXT = "SPRING_SECURITY_CONTEXT";
    private static final List<String> ROUTES = List.of("/topic", "/unsigned-topic", "/emitter");
    private static final Map<Keeper, RunningApp> APPS = new EnumMap<>(Keeper.class);

    @TempDir
    static Path directory;

    enum Keeper {
        TOMCAT,
        JETTY,
        SPRING_SESSION
    }

    @RestController
    static class Streams {
        final SporfTopic topic = SporfTopic.create();
        final List<SseEmitter> emitters = new CopyOnWriteArrayList<>();
        volatile Runnable meanwhile = () -> {};

        @GetMapping("/session/{change}")
        String change(@PathVariable String change, HttpServletRequest request) throws ServletException {
            HttpSession session = request.getSession();
            switch (change) {
                case "login" -> session.setAttribute(CONTEXT, context("ada"));
                case "switch-user" -> session.setAttribute(CONTEXT, context("bob"));
                case "forget-user" -> session.removeAttribute(CONTEXT);
                case "invalidate" -> session.invalidate();
                case "new-id" -> request.changeSessionId();
                case "logout" -> request.logout();
                case "shorten" -> session.setMaxInactiveInterval(2);
                default -> {
                    return session.isNew() ? "new" : "old";
                }
            }
            return "changed";
        }

        @SporfSigned
        @GetMapping("/topic")
        void topic(HttpServletRequest request, HttpServletResponse response) throws IOException {
            unsignedTopic(request, response);
        }

        @GetMapping("/unsigned-topic")
        void unsignedTopic(HttpServletRequest request, HttpServletResponse response) throws IOException {
            admit(request);
            topic.subscribe(request, response);
        }

        @SporfSigned
        @GetMapping("/emitter")
        SseEmitter emitter(HttpServletRequest request) {
            admit(request);
            SseEmitter emitter = new SseEmitter(0L);
            emitters.add(emitter);
            return emitter;
        }

        void publish(String data) {
            topic.publish(data);
            for (SseEmitter emitter : List.copyOf(emitters)) {
                try {
                    emitter.send(data);
                } catch (IOException | IllegalStateException over) {
                    emitters.remove(emitter);
                }
            }
        }

        private void admit(HttpServletRequest request) {
            if (request.getSession(false) != null) {
                meanwhile.run();
            }
        }

        private static SecurityContextImpl context(String user) {
            return new SecurityContextImpl(new TestingAuthenticationToken(user, ""));
        }
    }

    @Import(Streams.class)
    static class OnJetty {
        @Bean
        JettyServletWebServerFactory jetty() {
            return new JettyServletWebServerFactory();
        }
    }

    @Import(Streams.class)
    @EnableSpringHttpSession
    static class WithSpringSession {
        volatile boolean down;

        @Bean
        MapSessionRepository sessions() {
            return new MapSessionRepository(new ConcurrentHashMap<>()) {
                @Override
                public MapSession findById(String id) {
                    if (down) {
                        throw new IllegalStateException("The store is down");
                    }
                    return super.findById(id);
                }
            };
        }
    }

    /** One browser. */
    private record User(RunningApp app, HttpClient client) {
        static User signedIn(RunningApp app) {
            HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
            User user = new User(app, client.cookieHandler(new CookieManager()).build());
            user.session("login");
            return user;
        }

        String session(String change) {
            return client.sendAsync(get("/session/" + change), BodyHandlers.ofString())
                    .join()
                    .body();
        }

        /** The data of the events, and {@code end} for an end marker. */
        Iterator<String> follow(String route) {
            var response = client.sendAsync(get(route), BodyHandlers.ofLines()).join();
            assertThat(response.statusCode()).isEqualTo(200);
            return response.body()
                    .filter(line -> line.startsWith("data:") || line.endsWith(", end"))
                    .map(line -> line.startsWith("data:") ? line.substring("data:".length()) : "end")
                    .iterator();
        }

        List<Iterator<String>> followAll() {
            int before = streams(app).topic.subscribers();
            List<Iterator<String>> all = ROUTES.stream().map(this::follow).toList();
            await().until(() -> streams(app).topic.subscribers() >= before + 2);
            return all;
        }

        private HttpRequest get(String target) {
            return HttpRequest.newBuilder(app.url(target)).build();
        }
    }

    @AfterAll
    static void stop() {
        APPS.values().forEach(RunningApp::close);
    }

    static Stream<Arguments> endings() {
        return Stream.concat(
                Stream.of(Keeper.values())
                        .flatMap(keeper -> Stream.of("invalidate", "forget-user", "switch-user", "new-id")
                                .map(ending -> Arguments.of(keeper, ending))),
                Stream.of(Arguments.of(Keeper.TOMCAT, "logout")));
    }

    @ParameterizedTest
    @MethodSource("endings")
    void nothingComesAfterTheSessionHasEndedAndOthersGoOn(Keeper keeper, String ending) {
        RunningApp app = app(keeper);
        User leaving = User.signedIn(app);
        List<Iterator<String>> ended = leaving.followAll();
        List<Iterator<String>> others = User.signedIn(app).followAll();
        assertThat(leaving.session("use")).isEqualTo("old");
        streams(app).publish("before");
        assertThat(ended).allSatisfy(stream -> assertThat(stream.next()).isEqualTo("before"));

        assertThat(leaving.session(ending)).isEqualTo("changed");
        streams(app).publish("after");

        assertThat(ended).allSatisfy(stream -> assertThat(stream.hasNext()).isFalse());
        assertThat(others)
                .allSatisfy(stream ->
                        assertThat(List.of(stream.next(), stream.next())).containsExactly("before", "after"));
    }

    @ParameterizedTest
    @EnumSource
    void anIdleSessionExpiresUnderItsStreamsAndStaysExpired(Keeper keeper) {
        RunningApp app = app(keeper);
        User user = User.signedIn(app);
        List<Iterator<String>> open = user.followAll();
        user.session("shorten");
        CompletableFuture<Void> over = CompletableFuture.runAsync(() -> open.forEach(SessionStreamsTest::rest));

        // Sooner than Tomcat looks for expired sessions.
        await().atMost(Duration.ofSeconds(20)).until(() -> {
            streams(app).publish("tick");
            return over.isDone();
        });

        assertThat(over).isCompleted();
        assertThat(user.session("use")).isEqualTo("new");
    }

    // Spring Session's map would store the handler's copy anew, and so bring the session back.
    @ParameterizedTest
    @EnumSource(names = {"TOMCAT", "JETTY"})
    void aSessionThatEndsWhileTheHandlerRunsGetsNothing(Keeper keeper) {
        RunningApp app = app(keeper);
        User user = User.signedIn(app);
        streams(app).meanwhile = () -> user.session("invalidate");
        try {
            Iterator<String> stream = user.follow("/topic");
            streams(app).publish("after");

            assertThat(stream.hasNext()).isFalse();
        } finally {
            streams(app).meanwhile = () -> {};
        }
    }

    @Test
    void aStoreThatCannotBeAskedCutsTheStream() {
        RunningApp app = app(Keeper.SPRING_SESSION);
        WithSpringSession store = app.context().getBean(WithSpringSession.class);
        List<Iterator<String>> open = User.signedIn(app).followAll();
        store.down = true;
        try {
            streams(app).publish("unchecked");

            assertThat(open).allSatisfy(stream -> assertThat(stream.hasNext()).isFalse());
        } finally {
            store.down = false;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/topic", "/emitter"})
    void aQuietStreamIsCutAtItsNextHeartbeat(String route, @TempDir Path own) {
        try (RunningApp app = RunningApp.start(own, Streams.class, "sporf.streams.heartbeat=50ms")) {
            User user = User.signedIn(app);
            Iterator<String> stream = user.follow(route);
            user.session("invalidate");

            assertThat(rest(stream)).isEmpty();
        }
    }

    private static RunningApp app(Keeper keeper) {
        Class<?> configuration = switch (keeper) {
            case TOMCAT -> Streams.class;
            case JETTY -> OnJetty.class;
            case SPRING_SESSION -> WithSpringSession.class;
        };
        return APPS.computeIfAbsent(
                keeper,
                first -> RunningApp.start(
                        directory.resolve(keeper.name()), configuration, "sporf.streams.heartbeat=1h"));
    }

    private static Streams streams(RunningApp app) {
        return app.context().getBean(Streams.class);
    }

    private static List<String> rest(Iterator<String> stream) {
        List<String> rest = new ArrayList<>();
        stream.forEachRemaining(rest::add);
        return rest;
    }
}
