package dev.sporf.internal.daemon.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sporf.internal.epoch.LoopStatus;
import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.protocol.http.Tag;
import dev.sporf.internal.protocol.stream.BlockBase;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Encoder;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static final String LINES = "\"@status\": 200\n\"@path\";req: /a: b\n";
    private static final String COMPONENTS = "(\"@status\" \"@path\";req)";
    private static final SignRequest SIGN =
            new SignRequest(LINES, COMPONENTS, Tag.STREAM, Optional.of(-7), Duration.ofSeconds(5));

    /** A message, its bytes, and what reads them. */
    @SuppressWarnings("ArrayRecordComponent")
    record Sample(Object value, byte[] bytes, Function<Cursor, ?> reader) {}

    @Property(seed = "10", tries = 60)
    void framesSurviveAnyCutting(@ForAll("frames") List<Frame> sent, @ForAll @IntRange(min = 1, max = 90_000) int chunk)
            throws IOException {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        Outbox outbox = new Outbox(Channels.newChannel(wire)::write);
        for (Frame frame : sent) {
            outbox.add(frame);
        }
        outbox.flush();

        assertThat(readAll(wire.toByteArray(), chunk, Frame.MAX_SIGNING).stream()
                        .map(Frame::toBuffer))
                .containsExactlyElementsOf(sent.stream().map(Frame::toBuffer).toList());
    }

    @Property(seed = "10")
    void rubbishIsFramesWithinTheLimitOrMalformed(@ForAll byte[] rubbish, @ForAll @IntRange(max = 4) int zeros)
            throws IOException {
        Arrays.fill(rubbish, 0, Math.min(zeros, rubbish.length), (byte) 0);
        try {
            assertThat(readAll(rubbish, 3, 100)).allMatch(frame -> frame.payload().length <= 100);
        } catch (MalformedException refused) {
            assertThat(refused).hasMessageStartingWith("a frame of");
        }
    }

    @Test
    void aLengthIsRefusedFromItsHeaderAlone() throws IOException {
        for (int length : new int[] {101, Integer.MAX_VALUE, -1}) {
            byte[] header = ByteBuffer.allocate(9).putInt(length).array();
            assertThatThrownBy(() -> readAll(header, 9, 100)).hasMessageContaining("where 100 are allowed");
        }
        assertThat(readAll(ByteBuffer.allocate(109).putInt(100).array(), 9, 100))
                .hasSize(1);
    }

    @Property(seed = "10")
    void aMessageIsReadBackButNotCutShortOrLengthened(
            @ForAll("samples") Sample sample, @ForAll @IntRange(max = 400) int length) {
        assertThat(read(sample.bytes(), sample.reader())).isEqualTo(sample.value());
        if (length != sample.bytes().length) {
            assertThatThrownBy(() -> read(Arrays.copyOf(sample.bytes(), length), sample.reader()))
                    .isInstanceOf(MalformedException.class);
        }
    }

    @Property(seed = "10", tries = 2000)
    void aDamagedMessageIsReadOrMalformed(
            @ForAll("samples") Sample sample, @ForAll @IntRange(max = 400) int at, @ForAll byte value) {
        byte[] damaged = sample.bytes().clone();
        damaged[at % damaged.length] = value;
        try {
            assertThat(read(damaged, sample.reader()))
                    .isInstanceOf(sample.value().getClass());
        } catch (MalformedException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }

    @Test
    void onlyASignatureBaseAndItsOwnListAreTaken() {
        String event = new String(new Encoder().str("sporf-event-1").toArray(), ISO_8859_1);
        Stream.of(
                        List.of("", "()"),
                        List.of(event + LINES, COMPONENTS),
                        List.of(
                                LINES + "\"@signature-params\": ()\n",
                                "(\"@status\" \"@path\";req \"@signature-params\")"),
                        List.of(LINES.strip(), COMPONENTS),
                        List.of(LINES + "\n", COMPONENTS),
                        List.of("\"@status\"200\n", "(\"@status\")"),
                        List.of("\"a\");created=1;x=(\": 1\n", "(\"a\");created=1;x=(\")"),
                        List.of(LINES, COMPONENTS + ";created=1"),
                        List.of(LINES, COMPONENTS + ";x=()"),
                        List.of(LINES, COMPONENTS.replace(')', ';')),
                        List.of(LINES, COMPONENTS.replace(' ', ')')),
                        List.of("\"signature\";key=\"other\": x\n", "(\"signature\";key=\"other\")"),
                        List.of(LINES, COMPONENTS.replace("@path", "@PATH")))
                .map(pair -> new SignRequest(pair.get(0), pair.get(1), Tag.RESPONSE, Optional.empty(), Duration.ZERO))
                .forEach(request -> assertThatThrownBy(() -> read(request.toBytes(), SignRequest::read), "%s", request)
                        .hasMessageContaining("not a signature base"));
    }

    @Test
    void onlyTheProtocolsTagsAreTaken() {
        byte[] request = new String(SIGN.toBytes(), ISO_8859_1)
                .replace("stream-1", "stream-\"")
                .getBytes(ISO_8859_1);

        assertThatThrownBy(() -> read(request, SignRequest::read)).hasMessageContaining("a tag that is not");
    }

    @Test
    void anAnswerThatFitsNoFrameBecomesARefusal() throws IOException {
        Answer large = new Answer(200, Answer.Form.ENTRIES, new Answer.Whole(new byte[Frame.MAX_PROOF]));

        assertThat(((Answer) read(Questions.ofAnswer(large), Questions::readAnswer)).status())
                .isEqualTo(400);
    }

    @Provide
    Arbitrary<List<Frame>> frames() {
        Arbitrary<byte[]> payloads = Arbitraries.of(0, 1, 300, 65_520, 65_527, 70_000)
                .map(length -> {
                    byte[] payload = new byte[length];
                    new Random(length).nextBytes(payload);
                    return payload;
                });
        return Combinators.combine(Arbitraries.of(Op.class), Arbitraries.integers(), payloads)
                .as(Frame::new)
                .list()
                .ofMaxSize(4);
    }

    @Provide
    Arbitrary<Sample> samples() {
        RunId run = new RunId("ab".repeat(16));
        Hash hash = Sha256.of(new byte[1]);
        Hello hello = new Hello(Hello.Purpose.PROOFS, "cs-ots", Optional.of("redis"));
        BlockRequest event = new BlockRequest(run, new BlockBase.Event(Bytes.of(new byte[32]), 3, hash), true);
        BlockRequest end = new BlockRequest(run, new BlockBase.End(hash, 4), false);
        ReserveRequest reserve = new ReserveRequest(Optional.of("token"), true);
        StaticRequest tree = new StaticRequest(5, hash, Duration.ofSeconds(1));
        Question question = new Question("seals/" + run, "leaf=1", true);
        LoopStatus status = new LoopStatus(
                Optional.empty(),
                new LoopStatus.Quoting("root", true, 1, Optional.of(Duration.ofMillis(2)), Optional.of("quote")),
                new LoopStatus.Time("source", List.of("a", "b"), Optional.of("time")),
                new LoopStatus.Keys("engine", false, new PoolStatus(3, 4, 5, Optional.of("pool"), "memory"), 6),
                new LoopStatus.Store("redis", Optional.of("store"), 7, 8),
                "delay",
                List.of("warning"));
        return Arbitraries.of(
                new Sample(hello, hello.toBytes(), Hello::read),
                new Sample(SIGN, SIGN.toBytes(), SignRequest::read),
                new Sample(event, event.toBytes(), BlockRequest::read),
                new Sample(end, end.toBytes(), BlockRequest::read),
                new Sample(reserve, reserve.toBytes(), ReserveRequest::read),
                new Sample(tree, tree.toBytes(), StaticRequest::read),
                new Sample(question, Questions.of(question), Questions::read),
                new Sample(status, Statuses.of(status), Statuses::read));
    }

    private static Object read(byte[] payload, Function<Cursor, ?> reader) {
        return new Frame(Op.REPLY, 0, payload).read(reader);
    }

    private static List<Frame> readAll(byte[] bytes, int chunk, int limit) throws IOException {
        Inbox inbox = new Inbox(limit);
        List<Frame> frames = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += chunk) {
            ByteArrayInputStream part = new ByteArrayInputStream(bytes, at, chunk);
            while (part.available() > 0) {
                inbox.fill(Channels.newChannel(part));
                for (Frame frame = inbox.next(); frame != null; frame = inbox.next()) {
                    frames.add(frame);
                }
            }
        }
        return frames;
    }
}
