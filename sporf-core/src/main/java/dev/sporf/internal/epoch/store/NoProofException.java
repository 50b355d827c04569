package dev.sporf.internal.epoch.store;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Problem;
import java.util.Arrays;
import java.util.List;

/** A proof cannot be given, for the reason that its HTTP status says. */
public final class NoProofException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final long[] forgotten;

    private NoProofException(int status, String detail, long... forgotten) {
        // Strangers can cause these at will, so they skip the stack trace.
        super(detail, null, false, false);
        this.status = status;
        this.forgotten = forgotten;
    }

    public static NoProofException unknown(String detail) {
        return new NoProofException(404, detail);
    }

    public static NoProofException notNow(String detail) {
        return new NoProofException(503, detail);
    }

    public static NoProofException keyExpired() {
        return gone("This key has expired, and its proof is no longer kept.", List.of());
    }

    static NoProofException gone(String detail, List<Long> forgotten) {
        return new NoProofException(
                410, detail, forgotten.stream().mapToLong(Long::longValue).toArray());
    }

    public int status() {
        return status;
    }

    public JsonObject toJson() {
        JsonObject problem = new Problem(status, String.valueOf(getMessage())).toJson();
        return status == 410
                ? problem.put("forgotten", Arrays.stream(forgotten).boxed().toList())
                : problem;
    }
}
