package dev.sporf.samples.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.testing.TamperingRelay;
import java.util.Base64;

/** Stands in front of a sample, and can also lie about its script and its session. The page's path is {@code ""}. */
public final class TamperingServer extends TamperingRelay {
    /** What the swapped {@code sporf.js} sets on {@code globalThis} when it runs. */
    public static final String SWAPPED_MARK = "sporfWasSwapped";

    private static final String APPROVING = """
            globalThis.%s = true;
            export class SporfError extends Error {}
            export const createSporf = () => ({
              fetch: async (...request) => Object.assign(await fetch(...request), { state: 'sealed' }),
            });
            """.formatted(SWAPPED_MARK);

    public TamperingServer(RunningSample sample) {
        super(sample.url());
    }

    /** Serves a {@code sporf.js} that approves of everything, with a digest to match if the real one had one. */
    public void swapScript() {
        change("sporf/v1/sporf.js", reply -> {
            reply.status = 200;
            reply.body = APPROVING.getBytes(UTF_8);
            reply.fields.remove("Content-Encoding");
            reply.fields.set("Content-Type", "text/javascript;charset=UTF-8");
            if (reply.fields.containsKey("Unencoded-Digest")) {
                String digest = Base64.getEncoder().encodeToString(Digests.sha256(reply.body));
                reply.fields.set("Unencoded-Digest", "sha-256=:" + digest + ":");
            }
        });
    }

    /** Sends every request in another session. The cookie is like {@code ajax-im-session=…}. */
    public void swapSession(String cookie) {
        changeRequests(fields -> fields.set("Cookie", cookie));
    }
}
