package dev.sporf.internal.settings;

/** Who acts on a setting when the keys are in the daemon. Without a daemon, the application does. */
public enum Owner {
    /** The application, where the starter and not {@code SporfSettings} reads it. */
    STARTER,
    APPLICATION,
    /** Each process, for itself. */
    BOTH,
    /** The daemon. The application warns that it is unused. */
    DAEMON,
    /** The daemon. The application does not start with it, since whoever set it relies on it for a verdict's meaning. */
    DAEMON_STRICTLY,
    /** The daemon. No application has it. */
    DAEMON_ALONE;

    public boolean isProperty() {
        return this != DAEMON_ALONE;
    }

    public boolean isInBuilder() {
        return isProperty() && this != STARTER;
    }

    public boolean isDaemonOption() {
        return this != STARTER && this != APPLICATION;
    }
}
