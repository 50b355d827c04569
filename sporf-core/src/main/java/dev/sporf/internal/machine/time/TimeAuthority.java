package dev.sporf.internal.machine.time;

import dev.sporf.internal.machine.Attester;
import dev.sporf.internal.protocol.merkle.Inclusion;
import dev.sporf.internal.protocol.merkle.Leaves;
import dev.sporf.internal.protocol.merkle.MerkleTree;
import dev.sporf.internal.protocol.merkle.TreeHead;
import dev.sporf.internal.protocol.proof.Attestation;
import dev.sporf.internal.protocol.proof.AttestedTime;
import dev.sporf.internal.protocol.quote.QuoteInfo;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.RunId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes attested times from this machine's clock. It has no thread: whoever asks does the quoting. */
public final class TimeAuthority implements TimeSource {
    /** How often the time is quoted. */
    public static final Duration PERIOD = Duration.ofSeconds(1);

    /** A time, and for each nonce of its batch, in order, the path to its root. */
    public record Stamp(TimeReading reading, List<Inclusion> inclusions) {}

    private final Attester attester;
    private final boolean software;
    private final SteadyClock clock;
    private final LongSupplier nanoTime;

    private RunId run = RunId.random();
    private @Nullable TimeReading last;
    private long lastFinishedNanos;
    private volatile @Nullable String trouble;

    public TimeAuthority(Attester attester, boolean software, Clock clock, LongSupplier nanoTime) {
        this.attester = attester;
        this.software = software;
        TimeAsleep asleep = new TimeAsleep(Path.of("/proc/uptime"), System::nanoTime);
        this.clock = new SteadyClock(clock::millis, nanoTime, asleep::millis);
        this.nanoTime = nanoTime;
    }

    @Override
    public synchronized TimeReading read() throws IOException {
        // Counted from the end of the last quote, or a slow TPM would spend every other quote on the time.
        if (last != null && nanoTime.getAsLong() - lastFinishedNanos < PERIOD.toNanos()) {
            return last;
        }
        try {
            return stamp(List.of()).reading();
        } catch (IOException e) {
            if (last == null) {
                throw e;
            }
            return last;
        }
    }

    /** Quotes a time that is read after this call began, and so after each of these nonces was made. */
    public synchronized Stamp stamp(List<Hash> nonces) throws IOException {
        MerkleTree tree = new MerkleTree(Math.max(1, nonces.size()));
        nonces.forEach(nonce -> tree.append(Leaves.nonce(nonce)));
        TreeHead head = tree.head();
        TimeReading reading = quoteInOneBoot(head);
        List<Inclusion> inclusions = LongStream.range(0, head.size())
                .mapToObj(index -> tree.inclusion(index, head).orElseThrow())
                .toList();
        return new Stamp(reading, inclusions);
    }

    private TimeReading quoteInOneBoot(TreeHead head) throws IOException {
        try {
            TimeReading reading = quote(head);
            if (last != null && !quoteInfo(reading).isSameBootAs(quoteInfo(last))) {
                run = RunId.random();
                reading = quote(head);
            }
            last = reading;
            lastFinishedNanos = nanoTime.getAsLong();
            trouble = null;
            return reading;
        } catch (IOException e) {
            trouble = String.valueOf(e.getMessage());
            throw e;
        }
    }

    private TimeReading quote(TreeHead head) throws IOException {
        SteadyClock.Now now = clock.now();
        long unixMillis = now.unixMillis();
        byte[] payload = AttestedTime.payload(unixMillis, head.size(), head.root());
        Attestation attestation = attester.attest(run, AttestedTime.LABEL, payload);
        AttestedTime time = new AttestedTime(unixMillis, head.size(), head.root(), attestation);
        return new TimeReading(time, now.nanoTime(), attester.attestationKey(), software, attester.logs());
    }

    private static QuoteInfo quoteInfo(TimeReading reading) {
        return QuoteInfo.parse(reading.time().attestation().quote().attest());
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public Optional<String> warning() {
        return clock.warning();
    }

    @Override
    public void close() {
        // The root and the logs belong to whoever opened them.
    }
}
