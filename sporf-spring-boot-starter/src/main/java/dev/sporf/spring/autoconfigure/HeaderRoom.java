package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;

/** Stops start-up when the container could not send a signature, since every signed response would then fail. */
final class HeaderRoom {
    private static final int KILOBYTE = 1024;

    /** The other fields of a response need room too. */
    private static final int SPARE_KILOBYTES = 4;

    private HeaderRoom() {}

    /** Checks the container's limit, in bytes, which this property sets. */
    static void require(Sporf sporf, int limit, String property) {
        int needed = sporf.responseHeaderSize();
        if (limit < needed) {
            String remedy = "Set " + property + "=" + (needed / KILOBYTE + SPARE_KILOBYTES) + "KB";
            throw new SetupException(
                    "A response signed with this sporf.keys.scheme needs " + needed + " bytes of headers, but "
                            + property + " allows " + limit + ".",
                    remedy + ", or choose a scheme with shorter signatures.");
        }
    }
}
