package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sporf.samples.common.Accounts;
import dev.sporf.samples.common.Caller;
import dev.sporf.samples.common.Caller.Reply;
import dev.sporf.samples.common.RunningSample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The routes over HTTP, without the demo profile. */
@Tag("slow")
class ImApiTest {
    private static RunningSample sample;

    @BeforeAll
    static void start(@TempDir Path directory) {
        sample = RunningSample.start(ImApplication.class, directory);
        Stream.of("amy", "cy").forEach(ImApiTest::user);
    }

    @AfterAll
    static void stop() {
        sample.close();
    }

    @Test
    void nobodyReadsAnotherUsersMessages() {
        Caller ann = user("ann");
        Caller ben = user("ben");
        Caller eve = user("eve");
        send(ann, "ben", "private");

        assertThat(texts(ben.get("api/messages?with=ann"))).containsExactly("private");
        assertThat(texts(ben.get("api/updates?after=0"))).containsExactly("private");
        assertThat(texts(eve.get("api/messages?with=ann"))).isEmpty();
        assertThat(texts(eve.get("api/messages?with=ben"))).isEmpty();
        assertThat(texts(eve.get("api/updates?after=0"))).isEmpty();
        assertThat(new Caller(sample).get("api/updates?after=0").status()).isEqualTo(401);
    }

    @Test
    void aMessageThatIsSentAgainIsStoredOnceAndItsTokenIsTheSendersAlone() {
        Caller dan = user("dan");
        UUID token = UUID.randomUUID();
        dan.post("api/messages", Map.of("to", "amy", "token", token, "text", "once"));
        dan.post("api/messages", Map.of("to", "amy", "token", token, "text", "once"));
        Reply other = user("fay").post("api/messages", Map.of("to", "amy", "token", token, "text", "mine"));

        assertThat(texts(dan.get("api/messages?with=amy"))).containsExactly("once");
        assertThat(other.json().get("text").asText()).isEqualTo("mine");
    }

    @Test
    void badInputIsNamed() {
        Caller rob = user("rob");

        assertThat(send(rob, "cy", " ").detail()).isEqualTo("A message has 1 to 2000 characters.");
        assertThat(send(rob, "cy", "x".repeat(2001)).status()).isEqualTo(400);
        assertThat(send(rob, "cy", "x".repeat(2000)).status()).isEqualTo(200);
        assertThat(send(rob, "nobody", "hi").detail()).isEqualTo("Nobody has that name.");
        assertThat(send(rob, " Rob", "hi").detail()).isEqualTo("That is your own name.");
        assertThat(rob.post("api/messages", Map.of("to", "cy", "text", "hi")).detail())
                .contains("needs a token");
        assertThat(rob.post("api/buddies", Map.of()).status()).isEqualTo(404);
    }

    @Test
    void theRoomIsForThoseSignedInAndStoresAMessageOnce() {
        Caller joe = user("joe");
        Map<String, Object> draft = Map.of("token", UUID.randomUUID(), "text", "once");
        joe.post("api/room/messages", draft);
        joe.post("api/room/messages", draft);
        Reply blank = joe.post("api/room/messages", Map.of("token", UUID.randomUUID(), "text", " "));

        assertThat(texts(user("kim").get("api/room/messages"))).containsOnlyOnce("once");
        assertThat(blank.detail()).isEqualTo("A message has 1 to 2000 characters.");
        assertThat(new Caller(sample).get("api/room/messages").status()).isEqualTo(401);
        assertThat(new Caller(sample).get("api/room/events").status()).isEqualTo(401);
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void neitherTheRoomNorAnOpenPollBringsAnythingAfterSigningOut() {
        Caller lea = user("lea");
        Caller max = user("max");
        CompletableFuture<Reply> poll = openPoll(lea, "lea");
        try (Stream<String> room = lea.follow("api/room/events")) {
            lea.post("api/logout", Map.of());
            assertThat(sample.bean(Updates.class).waiting("lea")).isEmpty();
            send(max, "lea", "private");
            max.post("api/room/messages", Map.of("token", UUID.randomUUID(), "text", "private"));

            assertThat(poll.join().status()).isEqualTo(401);
            assertThat(room.anyMatch(line -> line.contains("private"))).isFalse();
        }
    }

    @Test
    void aPollBringsNothingOnceSomeoneElseHasSignedInOnItsSession() {
        Caller browser = user("ned");
        Caller oz = user("oz");
        CompletableFuture<Reply> poll = openPoll(browser, "ned");
        browser.signIn("oz", Accounts.DEMO_PASSWORD);
        send(oz, "ned", "private");

        assertThat(poll.join().status()).isEqualTo(401);
    }

    @Test
    void signingOutLeavesAnotherSessionOnline() {
        CompletableFuture<Reply> poll = openPoll(user("pat"), "pat");
        user("pat").post("api/logout", Map.of());

        assertThat(sample.bean(Presence.class).isOnline("pat")).isTrue();
        send(user("cy"), "pat", "still here");
        assertThat(texts(poll.join())).containsExactly("still here");
    }

    @Test
    void historyComesInPagesAndUnreadCountsFall() {
        Caller gus = user("gus");
        Caller hal = user("hal");
        for (int i = 0; i <= Messages.PAGE; i++) {
            sample.bean(Messages.class).addOnce("gus", "hal", UUID.randomUUID(), "m" + i);
        }
        send(gus, "hal", "last");

        JsonNode page = hal.get("api/messages?with=gus").json();
        assertThat(page.get("more").asBoolean()).isTrue();
        assertThat(texts(hal.get("api/messages?with=gus&before=" + page.at("/messages/49/id"))))
                .containsExactly("m1", "m0");

        assertThat(hal.get("api/updates").json().at("/buddies/0/unread").asInt())
                .isEqualTo(52);
        hal.post("api/buddies/gus/read?upTo=" + page.at("/messages/1/id"), Map.of());
        assertThat(hal.get("api/updates").json().at("/buddies/0/unread").asInt())
                .isEqualTo(1);
    }

    @Test
    void aUsersOldestPollGivesWayAndAStopEndsTheRestWhileTheDataStays() throws Exception {
        Caller ida = user("ida");
        send(ida, "amy", "kept");
        JsonNode known = ida.get("api/updates").json();
        String poll = "api/updates?after=" + known.get("after") + "&listTag="
                + known.get("listTag").asText();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<Reply>> polls = new ArrayList<>();
        for (int i = 1; i <= Updates.MAX_POLLS_PER_USER; i++) {
            polls.add(threads.submit(() -> ida.get(poll)));
            await().until(() -> sample.bean(Updates.class).waiting("ida").size() == polls.size());
        }
        Future<Reply> newest = threads.submit(() -> ida.get(poll));
        threads.shutdown();
        assertThat(polls.get(0).get().status()).isEqualTo(429);

        sample.restart();

        assertThat(newest.get().detail()).isEqualTo("The server is stopping.");
        assertThat(texts(user("ida").get("api/messages?with=amy"))).containsExactly("kept");
    }

    private static Caller user(String name) {
        return Caller.signedIn(sample, name);
    }

    private static CompletableFuture<Reply> openPoll(Caller caller, String name) {
        JsonNode known = caller.get("api/updates").json();
        String path = "api/updates?after=" + known.get("after") + "&listTag="
                + known.get("listTag").asText();
        CompletableFuture<Reply> poll = CompletableFuture.supplyAsync(() -> caller.get(path));
        await().until(() -> sample.bean(Updates.class).waiting(name).size() == 1);
        return poll;
    }

    private static Reply send(Caller from, String to, String text) {
        return from.post("api/messages", Map.of("to", to, "token", UUID.randomUUID(), "text", text));
    }

    private static List<String> texts(Reply reply) {
        assertThat(reply.status()).isEqualTo(200);
        return reply.json().findValuesAsText("text");
    }
}
