package dev.sporf;

import dev.sporf.internal.daemon.link.RefusedException;
import dev.sporf.internal.machine.measurement.ExposedPasswordException;
import dev.sporf.internal.machine.measurement.ImaUnreadableException;
import dev.sporf.internal.machine.root.TpmUnavailableException;
import java.io.IOException;

/** Why Sporf cannot start, and what its operator can do. Decide by {@link #kind}, since the wording may change. */
public final class StartException extends IOException {
    private static final long serialVersionUID = 1L;

    /** What stands in the way. A later release may add more. */
    public enum Kind {
        /** The TPM cannot be reached, or cannot make the quotes that Sporf needs. */
        TPM_UNAVAILABLE,
        /** The IMA list should be there, but cannot be used. */
        IMA_UNREADABLE,
        /** The daemon is there, but it and this process refuse each other. */
        DAEMON_REFUSED,
        /** A log would hold a digest from which a password can be guessed. */
        EXPOSED_PASSWORD,
        /** Anything else, such as a time server or a state directory that cannot be used. */
        OTHER
    }

    /** What stands in the way. */
    private final Kind kind;

    /** What to do about it. */
    private final String remedy;

    private StartException(Kind kind, IOException cause, String remedy) {
        super(cause instanceof ExposedPasswordException password ? password.problem() : cause.getMessage(), cause);
        this.kind = kind;
        this.remedy = remedy;
    }

    static StartException of(IOException cause) {
        if (cause instanceof TpmUnavailableException tpm) {
            String where = "\nThe TPM is named by sporf.tpm.device. Sporf never falls back from it by itself.";
            return new StartException(Kind.TPM_UNAVAILABLE, cause, tpm.remedy() + where);
        }
        if (cause instanceof ImaUnreadableException ima) {
            String where = "\nThe list is named by sporf.ima.log.";
            return new StartException(Kind.IMA_UNREADABLE, cause, ima.remedy() + where);
        }
        if (cause instanceof RefusedException) {
            return new StartException(
                    Kind.DAEMON_REFUSED,
                    cause,
                    "Check sporf.daemon.socket, sporf.daemon.user and sporf.keys.scheme, and the daemon's own options.");
        }
        if (cause instanceof ExposedPasswordException password) {
            return new StartException(Kind.EXPOSED_PASSWORD, cause, password.remedy());
        }
        return new StartException(
                Kind.OTHER, cause, "Check sporf.time.url, sporf.state-dir, sporf.tpm.device and sporf.ima.log.");
    }

    /** {@return what stands in the way} */
    public Kind kind() {
        return kind;
    }

    /** {@return what the operator can do about it, in whole sentences} */
    public String remedy() {
        return remedy;
    }
}
