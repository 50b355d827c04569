package dev.sporf.benchmarks.gatling;

import io.netty.handler.codec.http.HttpHeaders;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one virtual user remembers between requests. Gatling keeps a user on one thread. */
final class Client {
    private static final Pattern SEAL_URL = Pattern.compile("((.*/sporf/v1/)seals/\\p{XDigit}+)\\?(leaf=\\d+)");
    private static final Pattern KEY_ID = Pattern.compile(";keyid=\"(\\p{XDigit}+\\.\\d+)\"");

    private static final String ID = "{\"id\":\"";
    private static final String TOKEN = "\"lease\":\"";

    private final URI target;
    private final String origin;

    // Behind a load balancer, responses come from several runs, and each has seals of its own.
    private final Map<String, List<String>> unsealedByRun = new HashMap<>();

    private final Deque<String> leasedKeys = new ArrayDeque<>();

    private String lease = "";
    private int responses;
    private String keyProofUrl = "";
    private long sentAt;
    private long contentNanos;

    Client(URI target) {
        this.target = target;
        this.origin = target.resolve("/").toString();
    }

    void startClock() {
        sentAt = System.nanoTime();
    }

    long elapsedNanos() {
        return System.nanoTime() - sentAt;
    }

    /** Notes where the proof is that this mode asks for. */
    void received(Mode mode, HttpHeaders fields) {
        if (mode == Mode.LEASED) {
            if (!find(KEY_ID, fields, "Signature-Input").group(1).equals(leasedKeys.poll())) {
                throw new RunFailure("A response was not signed with the next key of its lease");
            }
        } else if (mode == Mode.KEY_PROOF) {
            String keyId = find(KEY_ID, fields, "Signature-Input").group(1);
            keyProofUrl = onOrigin(find(SEAL_URL, fields, "X-Attest-URL").group(2)) + "keys/" + keyId;
        } else if (mode == Mode.SEALED) {
            Matcher seal = find(SEAL_URL, fields, "X-Attest-URL");
            unsealedByRun
                    .computeIfAbsent(onOrigin(seal.group(1)), run -> new ArrayList<>())
                    .add(seal.group(3));
        }
    }

    /** Picks out only the ids and the token, since parsing would take the server's cores. */
    void leased(String json) {
        for (int at = json.indexOf(ID); at >= 0; at = json.indexOf(ID, at + 1)) {
            leasedKeys.add(textAt(json, at + ID.length()));
        }
        lease = textAt(json, json.lastIndexOf(TOKEN) + TOKEN.length());
    }

    boolean needsLease() {
        return leasedKeys.isEmpty();
    }

    String lease() {
        return lease;
    }

    void countResponse() {
        responses++;
        contentNanos = elapsedNanos();
    }

    long contentNanos() {
        return contentNanos;
    }

    int responses() {
        return responses;
    }

    String keyProofUrl() {
        return keyProofUrl;
    }

    boolean hasUnsealed(int count) {
        return runWithUnsealed(count).isPresent();
    }

    /** The URL of the seal for a batch of at least this many responses, which are then forgotten. */
    String takeSealUrl(int count) {
        String run = runWithUnsealed(count).orElseThrow();
        return run + "?" + String.join("&", unsealedByRun.remove(run));
    }

    private Optional<String> runWithUnsealed(int count) {
        return unsealedByRun.keySet().stream()
                .filter(run -> unsealedByRun.get(run).size() >= count)
                .findAny();
    }

    /** A response must not be able to turn the load on another server. */
    private String onOrigin(String reference) {
        String url = target.resolve(reference).toString();
        if (!url.startsWith(origin)) {
            throw new RunFailure("X-Attest-URL names another origin: " + reference);
        }
        return url;
    }

    private static String textAt(String json, int start) {
        return json.substring(start, json.indexOf('"', start));
    }

    private static Matcher find(Pattern pattern, HttpHeaders fields, String name) {
        Matcher matcher = pattern.matcher(String.join(", ", fields.getAll(name)));
        if (!matcher.find()) {
            throw new RunFailure("The response has no " + name + " that locates a proof");
        }
        return matcher;
    }
}
