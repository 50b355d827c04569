package dev.sporf.internal.protocol.proof;

import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.protocol.wire.RunId;
import dev.sporf.internal.protocol.wire.Text;

/** Locates a key's proof: {@code <run>.<digits>}. */
public record KeyId(RunId run, long number) {
    public static KeyId parse(String text) {
        int dot = text.indexOf('.');
        if (dot < 0) {
            throw new MalformedException("expected a key id of the form <run>.<digits>");
        }
        return new KeyId(new RunId(text.substring(0, dot)), Text.parseNumber(text.substring(dot + 1)));
    }

    @Override
    public String toString() {
        return run + "." + number;
    }
}
