package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.JsonObject;
import java.util.List;

/** Puts a fuzzer's input into a good receipt. Both verifiers must agree on it, and pass only what was signed. */
final class SplicedReceipts {
    static final List<String> FIELDS = List.of("signature-input", "signature", "unencoded-digest", "x-attest-url");

    private static final String RECEIPT = FuzzSeeds.RECEIPT;

    private SplicedReceipts() {}

    static boolean whole(byte[] input) {
        return judge(new String(input, UTF_8));
    }

    static boolean withExchange(byte[] input) {
        return judge(new String(input, UTF_8) + RECEIPT.substring(RECEIPT.indexOf("\"keyProof\"")));
    }

    static void withQuotePart(byte[] input) {
        String part = Bytes.of(input).base64();
        judge(replace(RECEIPT, FuzzSeeds.QUOTE.attest().base64(), part));
        judge(replace(RECEIPT, FuzzSeeds.QUOTE.signature().base64(), part));
        SporfJs.assertAgrees(
                RECEIPT, replace(FuzzSeeds.POLICY, FuzzSeeds.KEY.encoded().base64(), part));
    }

    static void withLog(byte[] input) {
        judge(replace(RECEIPT, FuzzSeeds.IMA_LOG.text(), Bytes.of(input).base64()));
    }

    static void withProof(byte[] input) {
        for (String name : List.of("\"keyProof\":", "\"seal\":")) {
            judge(replace(RECEIPT, name, name + new String(input, UTF_8) + ", \"ignored\":"));
        }
    }

    static void underPolicy(byte[] input) {
        SporfJs.assertAgrees(RECEIPT, new String(input, UTF_8));
    }

    static void withField(byte[] input) {
        for (String name : FIELDS) {
            String good = quoted(FuzzSeeds.HEADERS.get(name).text());
            judge(replace(RECEIPT, good, quoted(new String(input, ISO_8859_1))));
        }
    }

    private static boolean judge(String receipt) {
        SporfJs.assertAgrees(receipt, FuzzSeeds.POLICY);
        return SignedContent.assertSignedIfItPasses(receipt);
    }

    private static String replace(String text, String part, String replacement) {
        assertThat(text).contains(part);
        return text.replace(part, replacement);
    }

    private static String quoted(String text) {
        String object = new JsonObject().put("", text).toString();
        return object.substring("{\"\":".length(), object.length() - 1);
    }
}
