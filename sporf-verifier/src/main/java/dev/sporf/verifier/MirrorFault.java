package dev.sporf.verifier;

import dev.sporf.verifier.internal.download.Fault;
import java.net.URI;

/** Something that a mirror did wrong. The download goes on with the others. */
public final class MirrorFault {
    private final Fault fault;

    MirrorFault(Fault fault) {
        this.fault = fault;
    }

    /** The mirror's URL. */
    public URI mirror() {
        return fault.mirror();
    }

    /** Whether wrong bytes came from it, through malice or damage, there or on the way. If not, it only failed. */
    public boolean lied() {
        return fault.lied();
    }

    /** What happened, for people. Its wording may change. */
    public String detail() {
        return fault.detail();
    }

    @Override
    public String toString() {
        return "the mirror " + mirror() + (lied() ? " lied: " : " failed: ") + detail();
    }
}
