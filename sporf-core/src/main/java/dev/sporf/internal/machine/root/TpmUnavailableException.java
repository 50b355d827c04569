package dev.sporf.internal.machine.root;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A configured TPM that cannot be reached, or cannot make the quotes that Sporf needs. */
public final class TpmUnavailableException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String device;
    private final String remedy;

    TpmUnavailableException(String device, String problem, String remedy, @Nullable Throwable cause) {
        super("Cannot use the TPM at '" + device + "': " + problem, cause);
        this.device = device;
        this.remedy = remedy;
    }

    /** The device, as it was configured. */
    public String device() {
        return device;
    }

    /** What to do about it, in whole sentences. */
    public String remedy() {
        return remedy;
    }
}
