package dev.sporf.internal.guard;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.resource.Resource;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The guard before a web server's proofs. It stays in the application's process, wherever the proofs are. */
public final class GuardedProofs {
    private record Leases(KeyLevel level, Scarcity scarcity) {}

    private final Guard guard;
    private final int maxWaiting;
    private final AtomicInteger waiting = new AtomicInteger();
    private final Scarcity places;
    private final @Nullable Leases leases;

    /** Without a level, there are no leases to guard. */
    public GuardedProofs(Guard guard, int maxWaiting, @Nullable KeyLevel level) {
        this.guard = guard;
        this.maxWaiting = maxWaiting;
        this.places = guard.watch("waiting", () -> (double) waiting.get() / maxWaiting);
        this.leases = level == null ? null : new Leases(level, guard.watch("leases", level::leaseLoad));
    }

    /** These proofs, as far as one request has paid for them. */
    public Proofs before(Proofs proofs, Supplier<Claim> claim, @Nullable String solution) {
        return question -> admit(new Toll(guard, claim, solution), question, proofs);
    }

    private Pending admit(Toll toll, Question question, Proofs proofs) {
        Resource resource = question.resource().proof();
        if (resource instanceof Resource.OfSeal || resource instanceof Resource.OfKey) {
            return admitToPlace(toll, question, proofs);
        } else if (resource instanceof Resource.OfLease lease && leases != null) {
            KeyLevel level = leases.level();
            int keys = lease.keys();
            return toll.pass(leases.scarcity(), keys, () -> {
                level.take(keys);
                return proofs.ask(question);
            });
        }
        return toll.meter(question, proofs);
    }

    /** A proof that is ready costs nothing scarce, so a request that may not wait still gets that. */
    private Pending admitToPlace(Toll toll, Question question, Proofs proofs) {
        Denial denial = toll.judge(places, 1);
        if (denial == null && waiting.get() < maxWaiting) {
            Pending pending = proofs.ask(question);
            var unused = pending.countIn(waiting);
            return pending;
        }
        Supplier<Answer> refusal = () -> Answer.CROWDED;
        if (denial != null) {
            Claim claim = toll.claim().get(); // The answer may be made on another thread.
            refusal = () -> guard.refuse(denial, claim, places).answer();
        }
        return denial == null || denial.isTemporary() ? ifAtHand(question, proofs, refusal) : Pending.of(refusal.get());
    }

    private static Pending ifAtHand(Question question, Proofs proofs, Supplier<Answer> otherwise) {
        return proofs.ask(question.withoutWaiting()).map(answer -> answer.status() == 503 ? otherwise.get() : answer);
    }
}
