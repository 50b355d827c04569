package dev.sporf.benchmarks.gatling;

import dev.sporf.benchmarks.gatling.Servers.Keys;
import dev.sporf.benchmarks.gatling.Stage.Length;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The servers and stages behind the paper's Tables 2 and 3 and its Figure 4. */
final class PaperPlan {
    static final String DEFAULT_SCHEME = "ecdsa-p256-sha256";
    static final List<String> SCHEMES = List.of("ghr-dl-1024", "ghr-dl2-1024", "cs-dl-1024", "cs-dl2-1024");
    static final int CLIENTS = 512;

    private static final List<Integer> FEWER_CLIENTS = List.of(1, 32, 128);
    private static final int DEFAULT_POOL = 65_536;

    /** Room for what the workers make between two quotes, and so little that the lead spends it. */
    private static final int LIVE_POOL = 768;

    private static final Duration LEAD = Duration.ofMillis(600);
    private static final Length POINT = Length.of(Duration.ofMillis(300), Duration.ofMillis(600));
    private static final Length LIVE = Length.of(LEAD, Duration.ofMillis(2500));

    // Whole leases, so that no key is left in one.
    private static final Length POOLED = new Length(LEAD, Duration.ofSeconds(20), 50);
    private static final Length POOLED_TENS = new Length(LEAD, Duration.ofSeconds(20), 30);

    enum Part {
        WARM_UP,
        TABLE_2,
        TABLE_3
    }

    /** One server's life. */
    record Round(Part part, Keys keys, List<Stage> stages) {}

    private final List<Round> rounds = new ArrayList<>();
    private int stages;

    private PaperPlan() {}

    /** With one of the paper's schemes or more; the first is also measured while its workers refill the pool. */
    static List<Round> of(List<String> schemes) {
        PaperPlan plan = new PaperPlan();
        plan.warmUp(schemes.get(0));
        for (int workers = 1; workers <= 2; workers++) {
            plan.live(new Keys(DEFAULT_SCHEME, workers, DEFAULT_POOL, 100));
            for (String scheme : schemes) {
                plan.live(new Keys(scheme, workers, LIVE_POOL, 100));
            }
        }
        plan.add(
                Part.TABLE_3,
                new Keys(DEFAULT_SCHEME, 1, DEFAULT_POOL, 100),
                plan.afterBaseline(List.of(plan.stage(Mode.SIGNED, CLIENTS, POOLED, 0))));
        plan.resting(schemes.get(0));
        plan.refilling(schemes.get(0), 1);
        plan.refilling(schemes.get(0), 2);
        schemes.stream().skip(1).forEach(plan::resting);
        return plan.rounds;
    }

    private void warmUp(String scheme) {
        Length length = Length.of(Duration.ZERO, Duration.ofSeconds(5));
        Stage leased = stage(Mode.LEASED, 8, new Length(Duration.ZERO, Duration.ofSeconds(20), 500), 10);
        add(Part.WARM_UP, new Keys(scheme, 2, 4200, 100), List.of(leased, stage(Mode.KEY_PROOF, 8, length, 0)));
        List<Stage> each = List.of(
                stage(Mode.UNSIGNED, 8, length, 0),
                stage(Mode.KEY_PROOF, 8, length, 0),
                stage(Mode.SIGNED, 8, length, 0));
        add(Part.WARM_UP, new Keys(DEFAULT_SCHEME, 1, DEFAULT_POOL, 100), each);
    }

    /** Each server's unsigned throughput is measured first, while its pool is full and its workers rest. */
    private void live(Keys keys) {
        List<Stage> all = new ArrayList<>();
        all.add(stage(Mode.UNSIGNED, CLIENTS, Length.of(LEAD, Duration.ofSeconds(1)), 0));
        if (keys.scheme().equals(DEFAULT_SCHEME)) {
            FEWER_CLIENTS.forEach(clients -> all.add(stage(Mode.UNSIGNED, clients, POINT, 0)));
        }
        all.add(stage(Mode.KEY_PROOF, CLIENTS, LIVE, 0));
        for (int i = FEWER_CLIENTS.size() - 1; i >= 0; i--) {
            all.add(stage(Mode.KEY_PROOF, FEWER_CLIENTS.get(i), POINT, 0));
        }
        add(Part.TABLE_2, keys, all);
    }

    /** As in the paper, no key is made while the clients ask. */
    private void resting(String scheme) {
        List<Stage> all = afterBaseline(
                List.of(stage(Mode.LEASED, CLIENTS, POOLED, 25), stage(Mode.LEASED, CLIENTS, POOLED_TENS, 10)));
        all.add(stage(Mode.UNSIGNED, CLIENTS, POOLED, 0));
        add(Part.TABLE_3, new Keys(scheme, 2, poolFor(POOLED.responses() + POOLED_TENS.responses(), 10), 1), all);
    }

    /** No baseline follows, since busy workers would slow it and flatter the share. */
    private void refilling(String scheme, int workers) {
        List<Stage> all = afterBaseline(List.of(stage(Mode.LEASED, CLIENTS, POOLED, 25)));
        add(Part.TABLE_3, new Keys(scheme, workers, poolFor(POOLED.responses(), 25), 100), all);
    }

    private List<Stage> afterBaseline(List<Stage> signed) {
        List<Stage> all = new ArrayList<>(List.of(stage(Mode.UNSIGNED, CLIENTS, POOLED, 0)));
        all.addAll(signed);
        return all;
    }

    /** Leases get only half of the keys on hand, so the last ones need as many again beside them. */
    private static int poolFor(int responses, int lastLease) {
        return CLIENTS * (responses + lastLease + 1);
    }

    private Stage stage(Mode mode, int clients, Length length, int lease) {
        return new Stage(++stages + ": " + mode + " x" + clients, mode, clients, length, lease);
    }

    private void add(Part part, Keys keys, List<Stage> of) {
        rounds.add(new Round(part, keys, of));
    }
}
