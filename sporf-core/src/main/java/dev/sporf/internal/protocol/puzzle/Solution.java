package dev.sporf.internal.protocol.puzzle;

import dev.sporf.internal.protocol.http.Member;
import dev.sporf.internal.protocol.wire.MalformedException;
import java.util.Map;

/** A client's answer to a challenge: a stranger's work, or a known client's signature with the work built in. */
public sealed interface Solution permits AuraSolution, FvdsSolution {
    Challenge challenge();

    /** The value of {@code Sporf-Solution}. */
    String field();

    /** Reads the value of {@code Sporf-Solution}, and checks only its form. */
    static Solution parse(String field) {
        Map<String, Member> members = PuzzleFields.parse(field);
        Challenge challenge = Challenge.decode(PuzzleFields.bytes(members, PuzzleFields.CHALLENGE));
        boolean isAura = members.containsKey(AuraSolution.KEY);
        if (isAura == members.containsKey(FvdsSolution.KEY)) {
            throw new MalformedException("expected either \"aura\" or \"fvds\"");
        }
        return isAura
                ? AuraSolution.decode(challenge, PuzzleFields.bytes(members, AuraSolution.KEY))
                : FvdsSolution.decode(challenge, PuzzleFields.bytes(members, FvdsSolution.KEY));
    }
}
