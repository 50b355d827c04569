package dev.sporf.internal.guard;

import dev.sporf.internal.epoch.resource.Answer;
import dev.sporf.internal.protocol.puzzle.Challenge;
import dev.sporf.internal.protocol.puzzle.PuzzleFields;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A denial that is to be sent, with its challenge if it asks for payment. */
public record Refusal(Denial denial, @Nullable Challenge challenge) {
    Answer answer() {
        Map<String, String> fields = new LinkedHashMap<>();
        forEachField(fields::put);
        fields.put("Access-Control-Expose-Headers", PuzzleFields.PUZZLE + ", Retry-After");
        return new Answer(denial.status(), Answer.Form.PROBLEM, new Answer.Whole(denial.document()), fields);
    }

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
