package dev.sporf.verifier.internal.upkeep;

/** A change that cannot be made as it was asked for. The policy stays as it was. */
public final class EditException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public EditException(String message) {
        super(message);
    }
}
