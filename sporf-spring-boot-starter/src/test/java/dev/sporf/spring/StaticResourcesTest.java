package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sporf.testing.Chromium;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.resource.PathResourceResolver;

/** Boot's static locations on Tomcat, under a context path. */
@Tag("slow")
class StaticResourcesTest {
    private static final List<String> answered = new CopyOnWriteArrayList<>();

    @TempDir
    static Path directory;

    private static RunningApp app;
    private static Policy policy;

    @BeforeAll
    static void start() throws Exception {
        put("index.html", "<link rel=icon href=data:,><link rel=stylesheet href=a.css><script src=a.js></script>");
        put("a.js", "window.release = 1;");
        put("a.css", "p {}".repeat(1000));
        for (String name :
                "docs/index.html inner/index.html report.txt by-path/a.txt left/a.txt guarded/a.txt own/a.txt"
                        .split(" ", -1)) {
            put(name, name);
        }
        app = RunningApp.start(
                directory,
                Site.class,
                "sporf.static.enabled=true",
                "sporf.static.scan-interval=50ms",
                "sporf.static.excludes=/left/**",
                "sporf.paths=/by-path/**",
                "server.servlet.context-path=/shop",
                "server.compression.enabled=true",
                "spring.web.resources.cache.period=1h",
                "spring.web.resources.static-locations="
                        + directory.resolve("www").toUri());
        policy = Policy.trustOnFirstUse(app.url("/shop"));
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @CsvSource({
        "/, text/html;charset=UTF-8",
        "/docs/, text/html",
        "/a.css, text/css",
        "/sporf/v1/sporf.js, text/javascript;charset=UTF-8"
    })
    void pagesFilesAndSporfJsAreSealed(String path, String type) throws Exception {
        var file = SporfClient.of(policy)
                .send(HttpRequest.newBuilder(app.url("/shop" + path)).build());

        assertThat(file.state()).isEqualTo(State.SEALED);
        assertThat(file.fields()).containsEntry("content-type", type);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/by-path/a.txt", "/left/a.txt", "/own/a.txt"})
    void whatOthersMayAnswerIsServedAsBeforeAndNotListed(String path) throws Exception {
        HttpResponse<String> file = app.get("/shop" + path);

        assertThat(file.body()).isEqualTo(path.substring(1));
        assertThat(file.headers().allValues("X-Attest-URL")).noneMatch(url -> url.contains("static"));
        assertThat(app.get("/shop/sporf/v1/static?path=/shop" + path).body()).endsWith("\"files\":[]}");
    }

    @Test
    void aFileCannotStandInForAControllerThatReadsTheQuery() throws Exception {
        assertThat(app.get("/shop/report.txt?account=7").body()).isEqualTo("a signed report");
        assertThat(app.get("/shop/sporf/v1/static?path=/shop/report.txt").body())
                .endsWith("\"files\":[]}");
    }

    @ParameterizedTest
    @CsvSource({"/guarded/a.txt, 403", "/inner/, 404", "/absent.txt, 404"})
    void nothingIsServedThatWasNotBefore(String path, int status) throws Exception {
        HttpResponse<String> refusal = app.get("/shop" + path);

        assertThat(refusal.statusCode()).isEqualTo(status);
        assertThat(refusal.headers().map()).doesNotContainKeys("x-attest-url", "cache-control");
    }

    @Test
    void chromiumVerifiesItsCachedCopiesUntilOneIsReplaced() throws Exception {
        try (Chromium browser = Chromium.start()) {
            browser.open(app.url("/shop/"));
            browser.run("""
                    const { createSporf } = await import('./sporf/v1/sporf.js');
                    window.sporf = createSporf({ policy: args[0] });
                    window.page = async (init) => {
                        const files = await sporf.fetchStatic([location.href, 'a.css', 'a.js'], init);
                        return `${files.map((file) => file.sporf.state)} ${await files[2].text()}`;
                    };
                    """, policy.toJson());

            browser.run("await sporf.fetchStatic([]);"); // Loads its part.
            answered.clear();
            assertThat(browser.run("return page();")).isEqualTo("sealed,sealed,sealed window.release = 1;");
            assertAnswered("200 /sporf/v1/static");

            assertThat(browser.run("return page({ cache: 'no-cache' });"))
                    .asString()
                    .startsWith("sealed,sealed,sealed");
            assertAnswered("304 /", "304 /a.css", "304 /a.js", "200 /sporf/v1/static");

            put("a.js", "window.release = 2;");
            await().until(() -> app.get("/shop/a.js").body().contains("2"));
            assertThat(browser.run("""
                    const { createSporf } = await import('./sporf/v1/sporf.js');
                    const cached = await createSporf({ policy: args[0], reportOnly: true }).fetch('a.js');
                    return `${await cached.text()} ${await cached.sporf.sealed.catch((e) => e.verdict.reason)}`;
                    """, policy.toJson())).isEqualTo("window.release = 1; not-included");
            assertThat(browser.run("return page();")).isEqualTo("sealed,sealed,sealed window.release = 2;");
            assertThat(browser.run("""
                    const script = await sporf.fetch('sporf/v1/sporf.js');
                    const { headers } = await fetch('sporf/v1/sporf.js', { cache: 'reload' });
                    return `${script.sporf.state} ${headers.get('Content-Encoding')}`;
                    """)).isEqualTo("sealed br");
        }
    }

    private static void assertAnswered(String... expected) {
        await().untilAsserted(() -> assertThat(answered).containsExactlyInAnyOrder(expected));
        answered.clear();
    }

    private static void put(String name, String content) throws IOException {
        Path file = directory.resolve("www").resolve(name);
        Files.createDirectories(file.getParent());
        Files.move(Files.writeString(directory.resolve("draft"), content), file, StandardCopyOption.ATOMIC_MOVE);
    }

    @RestController
    static class Site implements WebMvcConfigurer {
        @SporfSigned
        @GetMapping(path = "/report.txt", params = "account")
        String report() {
            return "a signed report";
        }

        @Bean
        FilterRegistrationBean<Filter> accessLog() {
            FilterRegistrationBean<Filter> log = new FilterRegistrationBean<>((request, response, chain) -> {
                String path = ((HttpServletRequest) request).getRequestURI().substring("/shop".length());
                chain.doFilter(request, response);
                if (!path.startsWith("/sporf/") || path.endsWith("/static")) {
                    answered.add(((HttpServletResponse) response).getStatus() + " " + path);
                }
            });
            log.setOrder(Ordered.HIGHEST_PRECEDENCE);
            return log;
        }

        @Override
        public void addViewControllers(ViewControllerRegistry views) {
            views.addViewController("/docs/").setViewName("forward:/docs/index.html");
        }

        @Override
        public void addResourceHandlers(ResourceHandlerRegistry handlers) {
            handlers.addResourceHandler("/own/**")
                    .addResourceLocations(directory.resolve("www/own").toUri().toString())
                    .resourceChain(false)
                    .addResolver(new PathResourceResolver() {});
        }

        @Override
        public void addInterceptors(InterceptorRegistry interceptors) {
            HandlerInterceptor guard = new HandlerInterceptor() {
                @Override
                public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
                    response.setStatus(403);
                    return false;
                }
            };
            interceptors.addInterceptor(guard).addPathPatterns("/guarded/**");
        }
    }
}
