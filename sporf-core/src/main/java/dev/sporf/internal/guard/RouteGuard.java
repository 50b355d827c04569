package dev.sporf.internal.guard;

import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import dev.sporf.internal.protocol.puzzle.PuzzleTarget;
import dev.sporf.internal.servlet.Admission;
import dev.sporf.internal.servlet.Cors;
import dev.sporf.internal.servlet.FieldValues;
import dev.sporf.internal.servlet.Problems;
import dev.sporf.internal.servlet.PublicUrl;
import dev.sporf.internal.signing.RequestFacts;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The guard before the application's routes. Only under the paper's schemes do they spend anything scarce. */
public final class RouteGuard implements Admission {
    private static final String STANDING = Standing.class.getName();

    private record Keys(KeyLevel level, Scarcity scarcity) {}

    private final Guard guard;
    private final PublicUrl publicUrl;
    private final @Nullable Keys keys;

    /** Without a level, signed routes are not guarded. */
    public RouteGuard(Guard guard, PublicUrl publicUrl, @Nullable KeyLevel level) {
        this.guard = guard;
        this.publicUrl = publicUrl;
        this.keys = level == null ? null : new Keys(level, guard.watch("keys", level::responseLoad));
    }

    public static Claim claim(HttpServletRequest request, PublicUrl publicUrl) {
        RequestFacts sent = publicUrl.factsOf(request);
        PuzzleTarget target = new PuzzleTarget(sent.method(), sent.authority(), sent.path(), sent.query());
        return new Claim(target, sent.nonce(), sent.contentDigest());
    }

    /** Checks a solution before the request is routed, so that a wrong one costs the application nothing. */
    @Override
    public boolean admit(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getHeader(PuzzleFields.SOLUTION) == null) {
            return true;
        }
        Claim claim = claim(request, publicUrl);
        Standing standing = guard.examine(claim, FieldValues.of(request, PuzzleFields.SOLUTION));
        if (standing instanceof Denial denial) {
            refuse(new Refusal(denial, null), request, response);
            return false;
        }
        if (standing == Standing.Rank.STRANGER
                && keys != null
                && keys.scarcity().isAsking()) {
            refuse(guard.refuse(Denial.UNPAID, claim, keys.scarcity()), request, response);
            return false;
        }
        request.setAttribute(STANDING, standing);
        return true;
    }

    @Override
    public boolean admitToKey(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (keys == null) {
            return true;
        }
        Standing standing = request.getAttribute(STANDING) instanceof Standing earned ? earned : Standing.Rank.STRANGER;
        Denial denial = keys.scarcity().judge(standing, 1);
        if (denial != null) {
            refuse(guard.refuse(denial, claim(request, publicUrl), keys.scarcity()), request, response);
            return false;
        }
        keys.level().take(1);
        return true;
    }

    private static void refuse(Refusal refusal, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Cors.shareRefusal(request, response);
        refusal.forEachField(response::setHeader);
        Problems.send(response, refusal.denial().status(), refusal.denial().document());
    }
}
