package dev.sporf;

/** When a request that would spend something scarce must first solve a puzzle. */
public enum PuzzleMode {
    /** While more than half of that resource is in use. */
    AUTO,

    /** At any load, as for trying clients out. */
    ALWAYS,

    /** Never. No share is then reserved for known clients. */
    OFF
}
