package dev.sporf.internal.guard;

import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A denial that is to be sent, with its challenge if it asks for payment. */
public record Refusal(Denial denial, @Nullable Challenge challenge) {
    /** Gives the fields that it has beyond those of any problem document. */
    public void forEachField(BiConsumer<String, String> field) {
        if (denial.isTemporary()) {
            field.accept("Retry-After", "1");
        }
        if (challenge != null) {
            field.accept(PuzzleFields.PUZZLE, challenge.field());
        }
    }
}
