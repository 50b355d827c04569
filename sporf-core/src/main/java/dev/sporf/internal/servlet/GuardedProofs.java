package dev.sporf.internal.servlet;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.guard.Claim;
import dev.sporf.internal.guard.Denial;
import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.KeyLevel;
import dev.sporf.internal.guard.Scarcity;
import dev.sporf.internal.guard.Standing;
import dev.sporf.internal.protocol.enrolment.ActivationChallenge;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.proof.Lease;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.Text;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The guard before the proof resources. It stays in this process, wherever the proofs are. */
public final class GuardedProofs {
    private record Leases(KeyLevel level, Scarcity scarcity) {}

    /** How many more requests may be held than may wait, for what the daemon has at hand. */
    private static final int PASSING = 128;

    private static final Answer CROWDED =
            Answer.notNow("Too many requests wait for a proof (sporf.proofs.max-waiting). Ask again.");

    private final Guard guard;
    private final PublicUrl publicUrl;
    private final int maxWaiting;
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicInteger held = new AtomicInteger();
    private final Scarcity places;
    private final @Nullable Leases leases;

    /** Without a level, there are no leases to guard. */
    public GuardedProofs(Guard guard, PublicUrl publicUrl, int maxWaiting, @Nullable KeyLevel level) {
        this.guard = guard;
        this.publicUrl = publicUrl;
        this.maxWaiting = maxWaiting;
        this.places = guard.watch("waiting", () -> (double) waiting.get() / maxWaiting);
        this.leases = level == null ? null : new Leases(level, guard.watch("leases", level::leaseLoad));
    }

    /** The container's buffers for a held request are on this heap, so the bound is here, whatever it waits for. */
    Pending ask(Proofs proofs, Question question, HttpServletRequest request) {
        Pending pending = route(proofs, question, request);
        if (!pending.ready().isDone() && count(pending, held) - PASSING > maxWaiting) {
            pending.close();
            return Pending.of(CROWDED);
        }
        return pending;
    }

    private Pending route(Proofs proofs, Question question, HttpServletRequest request) {
        String resource = question.resource();
        Asking asking = new Asking(proofs, question, request);
        try {
            if (resource.startsWith("seals/") || resource.startsWith("keys/")) {
                return asking.forPlace();
            } else if (resource.startsWith("measurements/")) {
                return asking.forEntries();
            } else if (resource.equals(ActivationChallenge.RESOURCE)) {
                return asking.forActivation();
            } else if (resource.equals(Lease.RESOURCE) && leases != null) {
                return asking.forLease(leases);
            }
        } catch (MalformedException e) {
            return Pending.of(Answer.malformed(e));
        }
        return proofs.ask(question);
    }

    /** Counts it until it is ready or given up, and says how many that makes. */
    private static int count(Pending pending, AtomicInteger counter) {
        int count = counter.incrementAndGet();
        var unused = pending.ready().whenComplete((result, failure) -> counter.decrementAndGet());
        return count;
    }

    private static Pending map(Pending pending, UnaryOperator<Answer> change) {
        return new Pending(
                pending.ready(),
                pending.patience(),
                () -> change.apply(pending.answer().get()),
                pending.release());
    }

    /** One request. */
    private final class Asking {
        private final Proofs proofs;
        private final Question question;
        private final HttpServletRequest request;

        Asking(Proofs proofs, Question question, HttpServletRequest request) {
            this.proofs = proofs;
            this.question = question;
            this.request = request;
        }

        /** A proof that is ready costs nothing scarce, so a request that may not wait still gets that. */
        Pending forPlace() {
            Denial denial = places.judge(standing(), 1);
            if (denial == null) {
                return waiting.get() < maxWaiting ? counted(proofs.ask(question)) : ifAtHand(() -> CROWDED);
            }
            Claim claim = claim(); // The answer may be made on another thread.
            if (!denial.isTemporary()) {
                return refused(denial, places);
            }
            return ifAtHand(() -> Answer.refusal(guard.refuse(denial, claim, places)));
        }

        Pending forEntries() {
            LogRange range = LogRange.parse(first("from"), first("to"));
            return metered(guard.logs(), answer -> {
                if (answer.status() == 200) {
                    guard.logs().budget().charge((long) range.to() - range.from());
                }
            });
        }

        Pending forActivation() {
            return metered(guard.enrolment(), answer -> {
                if (answer.status() != 404 && answer.status() != 503) {
                    guard.enrolment().budget().charge(1);
                }
            });
        }

        Pending forLease(Leases of) {
            String given = first("keys");
            long keys = given == null ? 0 : Math.min(Text.parseNumber(given), Lease.MAX_KEYS);
            Denial denial = of.scarcity().judge(standing(), keys);
            if (denial != null) {
                return refused(denial, of.scarcity());
            }
            of.level().take(keys);
            return proofs.ask(question);
        }

        private Pending metered(Guard.Metered resource, Consumer<Answer> charge) {
            Denial denial = resource.scarcity().judge(standing(), 1);
            if (denial != null) {
                return refused(denial, resource.scarcity());
            }
            return map(proofs.ask(question), answer -> {
                charge.accept(answer);
                return answer;
            });
        }

        private Pending ifAtHand(Supplier<Answer> otherwise) {
            return map(
                    proofs.ask(question.withoutWaiting()), answer -> answer.status() == 503 ? otherwise.get() : answer);
        }

        private Pending counted(Pending pending) {
            if (!pending.ready().isDone()) {
                var unused = count(pending, waiting);
            }
            return pending;
        }

        private Pending refused(Denial denial, Scarcity scarcity) {
            return Pending.of(Answer.refusal(guard.refuse(denial, claim(), scarcity)));
        }

        private Standing standing() {
            String solution = FieldValues.of(request, PuzzleFields.SOLUTION);
            return solution == null ? Standing.Rank.STRANGER : guard.examine(claim(), solution);
        }

        private Claim claim() {
            return RouteGuard.claim(request, publicUrl);
        }

        private @Nullable String first(String name) {
            List<String> values = question.values(name);
            return values.isEmpty() ? null : values.get(0);
        }
    }
}
