package dev.sporf.internal.servlet.topic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopicRoomTest {
    private static final int ROOM = 1 << 20;

    @Test
    void theLargestBacklogsGiveWay() {
        TopicRoom room = new TopicRoom(ROOM);
        Topic quiet = new Topic(1024, room);
        quiet.publish(null, "q".repeat(5000));
        long kept = held(quiet);
        List<Topic> busy =
                Stream.generate(() -> new Topic(1024, room)).limit(10).toList();

        for (int message = 0; message < 1000; message++) {
            busy.get(message % busy.size()).publish(null, "b".repeat(10_000));
            assertThat(kept + busy.stream().mapToLong(TopicRoomTest::held).sum())
                    .isLessThanOrEqualTo(ROOM);
        }

        assertThat(held(quiet)).isEqualTo(kept).isGreaterThan(5000);
        assertThat(busy).allMatch(topic -> held(topic) > ROOM / 40);
    }

    private static long held(Topic topic) {
        return topic.trimTo(Long.MAX_VALUE);
    }
}
