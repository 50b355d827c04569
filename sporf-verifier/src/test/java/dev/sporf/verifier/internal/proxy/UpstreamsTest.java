package dev.sporf.verifier.internal.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.PuzzleMode;
import dev.sporf.PuzzleSettings;
import dev.sporf.TestDaemon;
import dev.sporf.testing.TamperingRelay;
import dev.sporf.testing.TestServer;
import dev.sporf.verifier.SporfClient;
import dev.sporf.verifier.State;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The proxy and the second signature, in front of each kind of server. */
@Timeout(90)
@Tag("slow")
class UpstreamsTest {
    @TempDir
    Path directory;

    @Test
    void keysInADaemon() throws Exception {
        try (TestDaemon daemon = TestDaemon.prepare(directory).start();
                ProxiedSite site = new ProxiedSite(directory, daemon.client())) {
            assertSealed(site.proxy(State.SEALED));
        }
    }

    @Test
    void oneOfThePapersSchemesBehindPuzzles() throws Exception {
        PuzzleSettings always =
                PuzzleSettings.builder().mode(PuzzleMode.ALWAYS).minBits(4).build();
        try (ProxiedSite site = new ProxiedSite(
                directory, TestServer.settings(directory).scheme("ghr-dl2-1024").puzzles(always))) {
            assertThat(new Curl(site.liar.url()).get("/api/page").status()).isEqualTo(429);
            assertSealed(site.proxy(State.SEALED));
        }
    }

    @Test
    void httpsWithACertificateThatIsTrusted() throws Exception {
        SSLContext tls = selfSigned();
        try (ProxiedSite site = new ProxiedSite(directory, TestServer.settings(directory));
                TamperingRelay secure = new TamperingRelay(site.server.url("/"), Optional.of(tls))) {
            HttpClient trusting = HttpClient.newBuilder()
                    .sslContext(tls)
                    .executor(Runnable::run)
                    .build();
            SporfClient client =
                    SporfClient.builder(site.policy).httpClient(trusting).build();
            Curl curl = site.proxy(secure.url(), client, State.SEALED, Optional.empty());
            Curl doubting = site.proxy(secure.url(), SporfClient.of(site.policy), State.SEALED, Optional.empty());

            assertSealed(curl);
            assertThat(curl.get("/api/redirect?to=" + secure.url()).field("Location"))
                    .containsExactly(curl.server().toString());
            assertThat(doubting.get("/api/page").json().get("verdict").text()).isEqualTo("unavailable");
        }
    }

    @Test
    void fieldsThatAnotherRunSignedAreRejected() throws Exception {
        try (ProxiedSite site = new ProxiedSite(directory, TestServer.settings(directory))) {
            Curl curl = site.proxy(State.SEALED);
            String earlier = curl.get("/api/page").field("Signature-Input").get(1);
            site.server.sporf().stop();
            site.server.sporf().start();
            site.liar.change(
                    "/api/page", reply -> reply.fields.get("Signature-Input").set(1, earlier));

            curl.get("/api/page").isRejectedAs("wrong-run");
        }
    }

    private static void assertSealed(Curl curl) {
        Curl.Reply page = curl.get("/api/page");
        assertThat(page.field("Sporf-Verdict")).as(page.body()).containsExactly("sealed");
        assertThat(page.field("Set-Cookie")).contains("theme=dark");
        assertThat(curl.send("POST /api/echo", "sent").body()).endsWith("sent");
        assertThat(curl.get("/api/events").body()).contains("data:second", ", end");
    }

    private SSLContext selfSigned() throws Exception {
        Path file = directory.resolve("tls.p12");
        char[] password = "password".toCharArray();
        keytool("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass password -keystore", file);
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }

    private static void keytool(String options, Path file) throws IOException, InterruptedException {
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.command().addAll(List.of(options.split(" ")));
        keytool.command().add(file.toString());
        assertThat(keytool.start().waitFor()).isZero();
    }
}
