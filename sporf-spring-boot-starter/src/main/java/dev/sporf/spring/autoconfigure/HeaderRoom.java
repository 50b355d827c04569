package dev.sporf.spring.autoconfigure;

import dev.sporf.Sporf;
import dev.sporf.internal.protocol.source.SourceList;
import org.springframework.core.env.Environment;

/** Stops start-up when the container could not send a signature, since every signed response would then fail. */
record HeaderRoom(Sporf sporf, boolean listsSources) {
    private static final int KILOBYTE = 1024;

    /** The other fields of a response need room too. */
    private static final int SPARE_KILOBYTES = 4;

    HeaderRoom(Sporf sporf, Environment environment) {
        this(sporf, SourcesConfiguration.isOn(environment));
    }

    /** Checks the container's limit, in bytes, which this property sets. */
    void require(int limit, String property) {
        int needed = sporf.responseHeaderSize() + (listsSources ? SourceList.MAX_LENGTH : 0);
        if (limit < needed) {
            String remedy = "Set " + property + "=" + (needed / KILOBYTE + SPARE_KILOBYTES) + "KB";
            throw new SetupException(
                    "A response signed with this sporf.keys.scheme" + (listsSources ? ", with its sources," : "")
                            + " needs " + needed + " bytes of headers, but " + property + " allows " + limit + ".",
                    remedy + ", or choose a scheme with shorter signatures.");
        }
    }
}
