package dev.sporf.internal.machine.measurement;

/** One value of a settings file, under its whole dotted key. */
record Assignment(String key, String value) {
    /** Without the value, which may be a password. */
    @Override
    public String toString() {
        return key;
    }
}
