package dev.sporf.verifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.regex.Pattern;

/** Holds sporf.js to the Java verifier's verdicts. One Node process serves all tests, and ends with its input. */
final class SporfJs {
    private static final String BAD_POLICY = "{\"verdict\":\"PolicyError\"}";

    private static final Pattern DETAIL = Pattern.compile(",\"detail\":\"(?:[^\"\\\\]++|\\\\.)*+\"");

    private static Process node;

    private SporfJs() {}

    static boolean isAvailable() {
        return Programs.find("node").isPresent();
    }

    /** Returns the verdict's JSON, less the words of its detail, which may differ. */
    static String assertAgrees(String receipt, String policy) {
        String java = judgeInJava(receipt, policy);
        String script = judgeInNode(receipt, policy);
        assertThat(withoutDetail(script))
                .as("Java said %s%nsporf.js said %s%nof %s%nunder %s", java, script, receipt, policy)
                .isEqualTo(withoutDetail(java));
        return withoutDetail(java);
    }

    /** For details that name what differs. Returns the whole verdict. */
    static String assertAgreesInDetail(String receipt, String policy) {
        String java = judgeInJava(receipt, policy);
        assertThat(judgeInNode(receipt, policy)).isEqualTo(java);
        return java;
    }

    private static String judgeInJava(String receipt, String policy) {
        Verifier verifier;
        try {
            verifier = Verifier.of(Policy.parse(policy));
        } catch (IllegalArgumentException e) {
            return BAD_POLICY;
        }
        try {
            return verifier.verify(Receipt.parse(receipt), State.PROVISIONAL)
                    .verdict()
                    .toJson();
        } catch (VerificationException e) {
            return e.verdict().toJson();
        }
    }

    private static synchronized String judgeInNode(String receipt, String policy) {
        try {
            if (node == null) {
                node = new ProcessBuilder(Programs.require("node", "nodejs").toString(), "src/test/js/judge.js")
                        .directory(TestData.root().resolve("sporf-verifier").toFile())
                        .redirectErrorStream(true)
                        .start();
            }
            Writer questions = node.outputWriter(UTF_8);
            questions.write(new JsonObject().put("receipt", receipt).put("policy", policy) + "\n");
            questions.flush();
            BufferedReader answers = node.inputReader(UTF_8);
            return String.valueOf(answers.readLine());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String withoutDetail(String verdict) {
        return DETAIL.matcher(verdict).replaceFirst("");
    }
}
