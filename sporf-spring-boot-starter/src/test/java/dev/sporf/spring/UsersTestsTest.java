package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.multipart;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.redirectedUrl;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.sporf.SporfFilter;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.MvcResult;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.server.ResponseStatusException;

/** The kinds of test that users have, on a controller that has gained the annotation. */
@ContextConfiguration(classes = UsersTestsTest.Bank.class)
@TestPropertySource(properties = {"sporf.state-dir=target/sporf", "sporf.proofs.linger=0", "server.address=127.0.0.1"})
@Tag("slow")
class UsersTestsTest {
    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    @RestController
    @SporfSigned
    static class Bank {
        @GetMapping("/api/balance")
        String balance() {
            return "42";
        }

        @GetMapping("/api/later")
        Callable<String> later() {
            return () -> "43";
        }

        @PostMapping("/api/notes")
        String note(@RequestBody String text) {
            return text;
        }

        @PostMapping("/api/files")
        byte[] upload(MultipartFile file) throws IOException {
            return file.getBytes();
        }

        @GetMapping("/api/closed")
        void closed() {
            throw new ResponseStatusException(HttpStatus.GONE, "closed");
        }

        @GetMapping("/api/old")
        void old(HttpServletResponse response) throws IOException {
            response.sendRedirect("/api/balance");
        }
    }

    static class NoFilter {
        @Bean
        FilterRegistrationBean<SporfFilter> sporfFilterRegistration(SporfFilter filter) {
            FilterRegistrationBean<SporfFilter> registration = new FilterRegistrationBean<>(filter);
            registration.setEnabled(false);
            return registration;
        }
    }

    abstract static class MockMvcTests {
        @Autowired
        MockMvc mvc;

        @Test
        void passAsBefore() throws Exception {
            mvc.perform(get("/api/balance")).andExpect(content().string("42"));
            mvc.perform(post("/api/notes").content("note")).andExpect(content().string("note"));
            mvc.perform(multipart("/api/files").file("file", new byte[] {'f'}))
                    .andExpect(content().string("f"));
            mvc.perform(get("/api/closed")).andExpectAll(status().isGone(), status().reason("closed"));
            mvc.perform(get("/api/old")).andExpect(redirectedUrl("/api/balance"));
            MvcResult started = mvc.perform(get("/api/later")).andReturn();
            mvc.perform(asyncDispatch(started)).andExpect(content().string("43"));
        }
    }

    @Nested
    @WebMvcTest
    @DirtiesContext
    class Slice extends MockMvcTests {}

    @Nested
    @SpringBootTest
    @AutoConfigureMockMvc(addFilters = false)
    @DirtiesContext
    class WithoutFilters extends MockMvcTests {
        @Test
        void aMockMvcOfOnesOwnWorksToo(@Autowired WebApplicationContext context) throws Exception {
            MockMvcBuilders.webAppContextSetup(context)
                    .build()
                    .perform(get("/api/balance"))
                    .andExpectAll(content().string("42"), header().doesNotExist("Signature"));
        }
    }

    @Nested
    @SpringBootTest
    @AutoConfigureMockMvc
    @DirtiesContext
    class WithFilters extends MockMvcTests {
        @Test
        void responsesAreSigned() throws Exception {
            mvc.perform(get("/api/balance")).andExpect(header().exists("Signature"));
        }
    }

    @Nested
    @SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
    @DirtiesContext
    class OnARandomPort {
        @Test
        void balanceVerifies(@LocalServerPort int port) throws Exception {
            URI server = URI.create("http://127.0.0.1:" + port);
            SporfClient client = SporfClient.of(Policy.trustOnFirstUse(server));

            VerifiedResponse response = client.send(HttpRequest.newBuilder(server.resolve("/api/balance"))
                            .build())
                    .awaitSeal();

            assertThat(response.status()).isEqualTo(200);
        }
    }

    @Nested
    class WithTheFilterTurnedOff {
        @Test
        void aRealServerSaysWhatToSet(@TempDir Path directory) throws Exception {
            try (RunningApp app = RunningApp.start(directory, NoFilter.class, "server.error.include-message=always")) {
                HttpResponse<String> response = app.get("/signed");

                assertThat(response.statusCode()).isEqualTo(500);
                assertThat(response.body()).contains("sporf.enabled=false");
            }
        }
    }

    @Nested
    class SeveralContexts {
        @Test
        void shareAStateDirectoryAndStopAlone(@TempDir Path directory) throws Exception {
            try (RunningApp first = RunningApp.start(directory)) {
                SporfClient client =
                        SporfClient.of(Policy.trustOnFirstUse(first.url("")).withAnyOrigin());
                try (RunningApp second = RunningApp.start(directory)) {
                    assertThat(sealed(client, first).status()).isEqualTo(200);
                    assertThat(sealed(client, second).status()).isEqualTo(200);
                }
                assertThat(sealed(client, first).status()).isEqualTo(200);
            }
        }

        private VerifiedResponse sealed(SporfClient client, RunningApp app) throws VerificationException {
            return client.send(HttpRequest.newBuilder(app.url("/signed")).build())
                    .awaitSeal();
        }
    }
}
