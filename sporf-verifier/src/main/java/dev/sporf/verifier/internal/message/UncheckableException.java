package dev.sporf.verifier.internal.message;

import dev.sporf.internal.protocol.wire.Text;

/** A signature whose base cannot be built. The message says why, and is fit to show to a user. */
public final class UncheckableException extends Exception {
    private static final long serialVersionUID = 1L;

    UncheckableException(Component component, String problem) {
        super("it covers " + Text.printable(component.toString()) + ", which " + problem);
    }
}
