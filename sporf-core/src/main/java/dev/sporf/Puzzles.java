package dev.sporf;

import dev.sporf.internal.epoch.resource.Proofs;
import dev.sporf.internal.guard.Guard;
import dev.sporf.internal.guard.GuardedProofs;
import dev.sporf.internal.guard.KeyLevel;
import dev.sporf.internal.guard.RouteGuard;
import dev.sporf.internal.key.PoolStatus;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.servlet.FieldValues;
import dev.sporf.internal.servlet.PublicUrl;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One guard, and its two posts: before the application's routes, and before the proofs. */
record Puzzles(PuzzleMode mode, Guard guard, PublicUrl url, RouteGuard routes, GuardedProofs proofs) {
    private static final Logger log = LoggerFactory.getLogger(Sporf.class);

    static Puzzles of(SporfSettings settings, Backend backend) throws IOException {
        PuzzleMode mode = settings.puzzles().mode();
        if (mode != PuzzleMode.OFF
                && settings.sharedStore().isPresent()
                && !settings.puzzles().hasSharedSecret()) {
            log.warn("Under load, one node will not accept the solution to another's puzzle."
                    + " Give all nodes the same sporf.puzzles.secret.");
        }
        Guard guard = new Guard(settings.puzzles().load());
        PublicUrl url = PublicUrl.of(settings.web().publicUrl());
        KeyLevel level = keyLevel(settings.keys(), backend);
        // Whoever would rather send a response unsigned than refuse it does not want a 429 either.
        boolean neverRefuses = settings.web().onFailure() == OnFailure.UNSIGNED && mode == PuzzleMode.AUTO;
        return new Puzzles(
                mode,
                guard,
                url,
                new RouteGuard(guard, url, neverRefuses ? null : level),
                new GuardedProofs(guard, settings.epochs().maxWaiting(), level));
    }

    /** The proofs, as far as this request has paid for them. */
    Proofs before(Proofs rest, HttpServletRequest request) {
        return proofs.before(
                rest, () -> RouteGuard.claim(request, url), FieldValues.of(request, PuzzleFields.SOLUTION));
    }

    PuzzleStatus status() {
        Guard.Status now = guard.status();
        return new PuzzleStatus(
                mode, now.asking(), now.issued(), now.paid(), now.known(), now.wrong(), now.noRoom(), now.spent());
    }

    /** The default scheme makes a key in line when it must, so its pool is not scarce. */
    private static @Nullable KeyLevel keyLevel(KeySettings keys, Backend backend) {
        if (keys.stock().isEmpty()) {
            return null;
        }
        return new KeyLevel(() -> reading(backend.status().keys().pool(), keys.refillBelow()), System::nanoTime);
    }

    private static KeyLevel.Reading reading(PoolStatus pool, int refillBelow) {
        return new KeyLevel.Reading(pool.available(), (long) pool.capacity() * refillBelow / 100);
    }
}
