package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.TestServer;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Writes receipts of a real server under the DL and DL2 schemes. Its arguments are their directory and a scratch one. */
final class SchemeVectorWriter {
    private static final List<String> ALLOWED =
            List.of("ghr-dl", "ghr-dl2", "cs-dl", "cs-dl2", "ghr-dl-1024", "ghr-dl2-1024", "cs-dl-1024", "cs-dl2-1024");

    private final Path out;
    private final Path scratch;
    private final JsonObject expected = new JsonObject();
    private Policy enrolled;

    private SchemeVectorWriter(Path out, Path scratch) {
        this.out = out;
        this.scratch = scratch;
    }

    public static void main(String[] args) throws Exception {
        Path out = Path.of(args[0]);
        Files.createDirectories(out.resolve("receipts"));
        new SchemeVectorWriter(out, Path.of(args[1])).writeAll();
    }

    private void writeAll() throws Exception {
        for (String scheme : ALLOWED) {
            String receipt = sealedReceipt(scheme);
            write(scheme, "sealed", receipt);
            write(scheme + "-sigma-changed", "bad-signature", withByteChanged(receipt, length -> 60));
            write(scheme + "-pi-changed", "bad-signature", withByteChanged(receipt, length -> length - 1));
        }
        write("scheme-not-in-policy", "scheme-not-allowed", sealedReceipt("ghr-rsa-1024"));

        // Every server had the same state directory, and so the same attestation keys.
        Policy policy = Policy.parse(enrolled.toJson().replace("ghr-rsa-1024", String.join("\", \"", ALLOWED)));
        Files.writeString(out.resolve("policy.json"), policy.toJson());
        Files.writeString(out.resolve("expected.json"), new String(Json.writeIndented(expected), UTF_8) + "\n");
    }

    private String sealedReceipt(String scheme) throws Exception {
        try (TestServer server = TestServer.start(
                scratch, TestServer.settings(scratch).scheme(scheme).poolSize(4).build())) {
            enrolled = Policy.trustOnFirstUse(server.url(""));
            HttpRequest request =
                    HttpRequest.newBuilder(server.url("/api/balance?account=7")).build();
            return SporfClient.of(enrolled).send(request).awaitSeal().receipt().toJson();
        }
    }

    private static String withByteChanged(String receipt, IntUnaryOperator positionInLength) {
        String field = Json.parse(receipt)
                .get("response")
                .get("headers")
                .get("signature")
                .text();
        String base64 = field.substring("sporf=:".length(), field.length() - 1);
        byte[] signature = Base64.getDecoder().decode(base64);
        signature[positionInLength.applyAsInt(signature.length)] ^= 1;
        return receipt.replace(base64, Base64.getEncoder().encodeToString(signature));
    }

    private void write(String name, String verdict, String receipt) throws IOException {
        expected.put(name, verdict);
        Files.writeString(out.resolve("receipts/" + name + ".json"), receipt);
    }
}
