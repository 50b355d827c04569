package dev.sporf.internal.protocol.quote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Quotes from real kernels and cloud vTPMs, against the answers in their manifests. */
class QuoteEvidenceTest {
    @TestFactory
    Stream<DynamicTest> everyQuoteGivesItsManifestsAnswer() throws IOException {
        Path evidence = TestData.shared("evidence");
        List<Path> messages;
        try (Stream<Path> files = Files.walk(evidence)) {
            messages = files.filter(file -> file.toString().endsWith("quote.msg"))
                    .sorted()
                    .toList();
        }
        assertThat(messages).isNotEmpty();
        return messages.stream()
                .map(message -> dynamicTest(evidence.relativize(message).toString(), () -> check(message)));
    }

    private static void check(Path message) throws Exception {
        String prefix = message.getFileName().toString().replace("quote.msg", "");
        JsonValue all = TestData.json(message.resolveSibling("MANIFEST.json")).get("expected");
        JsonValue expected = prefix.isEmpty() ? all : all.get(prefix.replace("-", ""));
        AttestationKey key = readKey(message.resolveSibling("ak.pem"));
        Bytes attest = Bytes.of(Files.readAllBytes(message));
        Bytes signature = Bytes.of(Files.readAllBytes(message.resolveSibling(prefix + "quote.sig")));
        Bytes nonce = Bytes.of(HexFormat.of().parseHex(expected.get("nonce_hex").text()));

        assertThat(expected.get("quote_valid").bool()).isTrue();
        Optional<String> refusal = refusal(expected.get("quote"));
        if (refusal.isPresent()) {
            assertThatThrownBy(() -> key.verify(attest, signature, nonce))
                    .isInstanceOf(BadQuoteException.class)
                    .hasMessageContaining(refusal.get());
        } else {
            assertMatches(key.verify(attest, signature, nonce), expected);
        }
    }

    private static Optional<String> refusal(JsonValue quote) {
        if (quote.get("scheme").text().contains("pss")) {
            return Optional.of("RSA-PSS");
        }
        return quote.get("selection").fields().keySet().stream()
                .filter(bank -> !bank.equals("sha256"))
                .map(bank -> bank.replace("sha", "SHA-") + " bank")
                .findFirst();
    }

    private static void assertMatches(QuoteInfo info, JsonValue expected) {
        JsonValue quote = expected.get("quote");
        SortedMap<Integer, Hash> pcrs = new TreeMap<>();
        for (JsonValue index : quote.get("selection").get("sha256").items()) {
            pcrs.put(
                    (int) index.number(),
                    expected.get("pcrs")
                            .get("sha256")
                            .get(Long.toString(index.number()))
                            .hash());
        }
        assertThat(info.signer().hex()).isEqualTo(quote.get("qualified_signer").text());
        assertThat(info.clock()).isEqualTo(quote.get("clock").number());
        assertThat(info.resetCount()).isEqualTo(quote.get("reset_count").number());
        assertThat(info.restartCount()).isEqualTo(quote.get("restart_count").number());
        assertThat(info.selection()).isEqualTo(pcrs.keySet());
        assertThat(info.pcrDigest()).isEqualTo(quote.get("pcr_digest").hash()).isEqualTo(QuoteInfo.digestOf(pcrs));
    }

    private static AttestationKey readKey(Path pem) throws IOException {
        String base64 = Files.readString(pem).replaceAll("-----[A-Z ]+-----", "");
        return AttestationKey.parse(Bytes.of(Base64.getMimeDecoder().decode(base64)));
    }
}
