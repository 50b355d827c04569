package dev.sporf.samples.mail;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.RunningSample;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The routes, over HTTP. */
@Tag("slow")
class MailApiTest {
    private static final AtomicInteger USERS = new AtomicInteger();
    private static RunningSample sample;

    private final String annName = "ann" + USERS.incrementAndGet();
    private final String benName = "ben" + USERS.get();
    private final Caller ann = Caller.signedIn(sample, annName);
    private final Caller ben = Caller.signedIn(sample, benName);

    @BeforeAll
    static void start(@TempDir Path directory) {
        sample = RunningSample.start(MailApplication.class, directory);
    }

    @AfterAll
    static void stop() {
        sample.close();
    }

    @Test
    void deliversOneCopyToEachRecipient() {
        send(draft(benName.toUpperCase(Locale.ROOT) + "; " + annName + " ," + benName, "Hello", "there"));

        assertThat(subjects(ben, "Inbox")).containsExactly("Hello");
        assertThat(subjects(ben, "Sent")).isEmpty();
        assertThat(subjects(ann, "Inbox")).containsExactly("Hello");
        assertThat(subjects(ann, "Sent")).containsExactly("Hello");
    }

    @Test
    void countsUnreadMessagesUnderEachOfTheirLabels() {
        String first = send(draft(benName, "First", ""));
        String second = send(draft(benName, "Second", ""));
        ben.post(first + "/labels?name=Work", "");
        ben.post(first + "/labels?name=a%2Fb", "");
        ben.post(second + "/labels?name=WORK", "");
        assertThat(counts(ben)).containsExactly("Inbox 2", "Sent 0", "a/b 1", "Work 2");
        assertThat(counts(ann)).containsExactly("Inbox 0", "Sent 0");

        ben.post(first + "/read", "");
        ben.send("DELETE", first + "/labels?name=a%2Fb", "");
        assertThat(counts(ben)).containsExactly("Inbox 1", "Sent 0", "Work 1");
        assertThat(subjects(ben, "Work")).containsExactly("Second", "First");
        assertThat(ann.get(first).json().path("labels")).map(JsonNode::asText).containsExactly("Sent");
    }

    @Test
    void refusesBadLabels() {
        String labels = send(draft(benName, "Hello", "")) + "/labels?name=";

        assertRefused(ben.post(labels + "%20", ""), "from 1 to 30 characters");
        assertRefused(ben.post(labels + "x".repeat(31), ""), "from 1 to 30 characters");
        assertRefused(ben.post(labels + "sent", ""), "cannot be added or removed");
        assertRefused(ben.send("DELETE", labels + "Inbox", ""), "cannot be added or removed");
        IntStream.range(0, 50)
                .forEach(index ->
                        assertThat(ben.post(labels + index, "").status()).isEqualTo(200));
        assertRefused(ben.post(labels + "more", ""), "50 labels");
    }

    @Test
    void labelsThatLookAlikeAreOne() {
        String labels = send(draft(benName, "Hello", "")) + "/labels?name=";

        for (String name : List.of("\u200B", "\u200D\uFE0F", "\u3164", "\u2800 \u00AD", "\u0000")) {
            assertRefused(ben.post(labels + encode(name, UTF_8), ""), "that can be seen");
        }
        for (String name : List.of("Inbox\u00A0", "\u2003inBOX", "In\u200Dbox", "Ｓｅｎｔ", "İnbox", "Sent\uFEFF")) {
            assertRefused(ben.post(labels + encode(name, UTF_8), ""), "cannot be added or removed");
        }
        for (String name : List.of("Café\u00A0 noir\n", "CAFE\u0301 NOIR", "\u202ExobnI", "👩‍💻", "می\u200Cروم")) {
            assertThat(ben.post(labels + encode(name, UTF_8), "").status()).isEqualTo(200);
        }
        assertThat(counts(ben))
                .containsExactlyInAnyOrder("Inbox 1", "Sent 0", "Café noir 1", "xobnI 1", "👩‍💻 1", "می\u200Cروم 1");
    }

    @Test
    void aPreviewEndsBetweenGraphemes() {
        for (String grapheme : List.of("😀", "👍🏽", "🇳🇴", "👨‍👩‍👧", "e\u0301")) {
            String start = "x".repeat(141 - 2 * grapheme.length()) + grapheme;
            send(draft(benName, "", start + grapheme));

            assertThat(ben.get("api/mailbox").json().at("/messages/0/body").asText())
                    .isEqualTo(start);
        }
    }

    @Test
    void nobodyReadsLabelsOrAnswersAnothersMessage() {
        String path = send(draft(annName, "Private", "to myself"));
        ann.post(path + "/labels?name=Mine", "");
        long id = ann.get(path).json().path("id").asLong();

        assertThat(List.of(
                        ben.get(path),
                        ben.post(path + "/read", ""),
                        ben.post(path + "/labels?name=Taken", ""),
                        ben.send("DELETE", path + "/labels?name=Mine", ""),
                        ben.post("api/messages", new Draft(UUID.randomUUID(), annName, "Re", "Yes", id))))
                .allSatisfy(reply -> {
                    assertThat(reply.status()).isEqualTo(404);
                    assertThat(reply.detail()).isEqualTo("You have no such message.");
                });
        assertThat(subjects(ben, "Mine")).isEmpty();
        assertThat(counts(ann)).containsExactly("Inbox 1", "Sent 0", "Mine 1");
        assertThat(new Caller(sample).get(path).status()).isEqualTo(401);
    }

    @Test
    void refusesWhatCannotBeSentAndDeliversNoneOfIt() {
        assertRefused(post(draft(benName + ", nobody", "Hello", "")), "no account named nobody");
        assertRefused(post(draft(" , ", "Hello", "")), "from 1 to 10 recipients");
        assertRefused(post(draft("a b c d e f g h i j k", "Hello", "")), "from 1 to 10 recipients");
        assertRefused(post(draft("x".repeat(301), "Hello", "")), "recipients has 301 characters");
        assertRefused(post(draft(benName, "x".repeat(201), "")), "subject has 201 characters, and the limit is 200");
        assertRefused(post(draft(benName, "", "x".repeat(20_001))), "message has 20001 characters");
        assertRefused(post(draft(benName, " ", "\n")), "Write a subject or a message");
        assertRefused(post(draft(benName, "\u200B", "\u00A0")), "Write a subject or a message");
        assertRefused(post(new Draft(UUID.randomUUID(), benName, "Re: Hello", " ", 1L)), "Write a reply");
        assertRefused(post(Map.of("to", benName)), "needs the fields");

        assertThat(subjects(ben, "Inbox")).isEmpty();
    }

    @Test
    void keepsTheLongestMessageWhole() {
        String body = "😀".repeat(10_000);

        String path = send(draft(benName, "x".repeat(200), body));

        assertThat(ben.get(path).json().path("body").asText()).isEqualTo(body);
    }

    @Test
    void deliversARepeatOnceAndRefusesItsKeyForOtherText() {
        Draft draft = draft(benName, " Once ", "only");

        assertThat(send(draft)).isEqualTo(send(draft));
        assertThat(post(new Draft(draft.key(), benName, "Once", "more", null)).status())
                .isEqualTo(409);
        assertThat(subjects(ben, "Inbox")).containsExactly("Once");
    }

    @Test
    void listsFiftyAtATime() {
        IntStream.rangeClosed(1, 51).forEach(number -> send(draft(benName, "Number " + number, "")));

        JsonNode newest = ben.get("api/mailbox").json();
        JsonNode older =
                ben.get("api/mailbox?before=" + newest.at("/messages/49/id")).json();

        assertThat(newest.findValuesAsText("subject")).hasSize(50).startsWith("Number 51");
        assertThat(newest.path("more").asBoolean()).isTrue();
        assertThat(older.findValuesAsText("subject")).containsExactly("Number 1");
        assertThat(older.path("more").asBoolean()).isFalse();
    }

    private static Draft draft(String to, String subject, String body) {
        return new Draft(UUID.randomUUID(), to, subject, body, null);
    }

    private Caller.Reply post(Object draft) {
        return ann.post("api/messages", draft);
    }

    /** Returns the path of the message. */
    private String send(Draft draft) {
        Caller.Reply reply = post(draft);
        assertThat(reply.status()).as(reply.detail()).isEqualTo(200);
        return "api/messages/" + reply.json().path("id");
    }

    private static List<String> subjects(Caller user, String label) {
        return user.get("api/mailbox?label=" + label)
                .json()
                .required("messages")
                .findValuesAsText("subject");
    }

    private static List<String> counts(Caller user) {
        return user.get("api/mailbox")
                .json()
                .path("labels")
                .valueStream()
                .map(label -> label.path("name").asText() + " " + label.path("unread"))
                .toList();
    }

    private static void assertRefused(Caller.Reply reply, String words) {
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.detail()).contains(words);
    }
}
