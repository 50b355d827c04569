package dev.sporf.benchmarks.micro;

import dev.sporf.benchmarks.server.BenchmarkServer;
import dev.sporf.benchmarks.server.OneShotSigner;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.verifier.Exchange;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.Receipt;
import dev.sporf.verifier.VerificationException;
import dev.sporf.verifier.VerifiedResponse;
import dev.sporf.verifier.Verifier;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.context.ConfigurableApplicationContext;

/** Verifying a 2.5 KB response that a real server made, which has stopped by then. */
public class VerifyBenchmark {
    private static final int SAMPLES = 64;

    /** Responses, and a verifier that holds their key's proof. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init") // JMH calls the set-up method.
    public static class Captured {
        private final List<Exchange> exchanges = new ArrayList<>();
        private Policy policy;
        private Verifier verifier;
        private Receipt receipt;

        @Setup
        public void capture() throws Exception {
            try (ConfigurableApplicationContext server = BenchmarkServer.start("--server.port=0")) {
                URI url =
                        URI.create("http://127.0.0.1:" + server.getEnvironment().getProperty("local.server.port"));
                policy = Policy.trustOnFirstUse(url);
                verifier = Verifier.builder(policy)
                        .clock(Clock.fixed(Instant.now(), ZoneOffset.UTC))
                        .build();
                HttpClient client = HttpClient.newHttpClient();
                while (exchanges.size() < SAMPLES) {
                    exchanges.add(fetch(client, url.resolve("/signed")));
                }
                receipt = verifier.verify(exchanges.get(0)).awaitSeal().receipt();
            }
        }

        private static Exchange fetch(HttpClient client, URI url) throws Exception {
            HttpRequest.Builder builder = HttpRequest.newBuilder(url);
            Exchange.freshFields(new byte[0]).forEach(builder::header);
            HttpRequest request = builder.build();
            HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
            return Exchange.request("GET", url, request.headers().map())
                    .response(response.statusCode(), response.headers().map(), response.body());
        }
    }

    /** Signatures over a 350-byte base, and Bouncy Castle at its fastest: its own curve code, and the key set up once. */
    @State(Scope.Thread)
    public static class Bare {
        private final byte[] base = new byte[350];
        private final List<BigInteger[]> signatures = new ArrayList<>();
        private final ECDSASigner ecdsa = new ECDSASigner();

        @Setup
        public void sign() {
            AsymmetricCipherKeyPair keys = OneShotSigner.bouncyCastleKeys();
            ecdsa.init(true, keys.getPrivate());
            while (signatures.size() < SAMPLES) {
                signatures.add(ecdsa.generateSignature(Sha256.of(base).bytes()));
            }
            ecdsa.init(false, keys.getPublic());
        }
    }

    /** The key's proof is cached. */
    @Benchmark
    @OperationsPerInvocation(SAMPLES)
    public void warm(Captured captured, Blackhole results) throws VerificationException {
        for (Exchange exchange : captured.exchanges) {
            results.consume(captured.verifier.verify(exchange));
        }
    }

    /** A sealed receipt from nothing: four quotes, their logs, two paths and the signature. */
    @Benchmark
    public VerifiedResponse cold(Captured captured) throws VerificationException {
        return Verifier.of(captured.policy).verify(captured.receipt);
    }

    @Benchmark
    @OperationsPerInvocation(SAMPLES)
    public void bouncyCastleAlone(Bare bare) {
        for (BigInteger[] signature : bare.signatures) {
            if (!bare.ecdsa.verifySignature(Sha256.of(bare.base).bytes(), signature[0], signature[1])) {
                throw new IllegalStateException("Bouncy Castle refused its own signature");
            }
        }
    }
}
