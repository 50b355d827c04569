package dev.sporf.internal.guard;

import dev.sporf.internal.epoch.resource.Pending;
import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.epoch.resource.Question;
import dev.sporf.internal.protocol.log.LogRange;
import dev.sporf.internal.protocol.resource.Resource;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request before the guard, on a web server or a time server.
 *
 * @param claim made only if the request brings a solution or is refused
 */
public record Toll(
        Guard guard, Supplier<Claim> claim, @Nullable String solution) {
    /** Guards the two resources that have a budget, and charges it for what was served. */
    public Pending meter(Question question, Proofs proofs) {
        if (question.resource().proof() instanceof Resource.OfLog log) {
            LogRange range = log.range();
            return meter(guard.logs(), question, proofs, status -> status == 200 ? range.to() - range.from() : 0);
        } else if (question.resource() instanceof Resource.OfActivation) {
            return meter(guard.enrolment(), question, proofs, status -> status == 404 || status == 503 ? 0 : 1);
        }
        return proofs.ask(question);
    }

    /** Goes on to the resource if the request may draw this much on it. */
    public Pending pass(Scarcity scarcity, long cost, Supplier<Pending> resource) {
        Denial denial = judge(scarcity, cost);
        return denial == null
                ? resource.get()
                : Pending.of(guard.refuse(denial, claim.get(), scarcity).answer());
    }

    /** Spends the solution, so it is called once for a request. */
    @Nullable
    Denial judge(Scarcity scarcity, long cost) {
        return scarcity.judge(solution == null ? Standing.Rank.STRANGER : guard.examine(claim.get(), solution), cost);
    }

    private Pending meter(Guard.Metered resource, Question question, Proofs proofs, IntUnaryOperator costOfStatus) {
        return pass(
                resource.scarcity(),
                1,
                () -> proofs.ask(question).map(answer -> {
                    resource.budget().charge(costOfStatus.applyAsInt(answer.status()));
                    return answer;
                }));
    }
}
