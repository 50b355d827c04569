package dev.sporf.verifier.internal.proxy;

import static dev.sporf.verifier.internal.proxy.Html.element;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.http.Protocol;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.Release;
import dev.sporf.verifier.SourceVerdict;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.message.VerdictJson;
import dev.sporf.verifier.internal.proxy.SealLedger.Doubt;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The proxy's state, and the user's way on when responses cannot be sealed. That is in an origin of its own, where
 * nothing of the site is ever served. So the site's scripts cannot read the form's token, frame it, or keep a handle on
 * its window.
 */
final class OwnPage {
    /** It has two labels, and a site's name has one. */
    static final String HOST = "proxy.sporf.localhost";

    private static final String TITLE = "Sporf's proxy";
    private static final int MAX_LISTED = 20;
    private static final int MAX_FORM = 256;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());

    /** It takes two clicks in two places, since a site can steer one click into a window that it has opened. */
    private static final String FORM = """
            <form method="post">
            <p><label><input type="checkbox" name="token" value="%s" required>
            I have closed the site's tabs, and will not rely on what they showed.</label></p>
            <p><button>Go on</button></p>
            </form>
            """;

    private final ProxySettings settings;
    private final String origin;
    private final String siteUrl;
    private final SealLedger ledger;
    private final Subjects subjects;
    private final SiteRoute site;
    private final Deque<String> blocked = new ArrayDeque<>();

    OwnPage(ProxySettings settings, int port, String siteUrl, SealLedger ledger, Subjects subjects, SiteRoute site) {
        this.settings = settings;
        this.origin = origin(port);
        this.siteUrl = siteUrl;
        this.ledger = ledger;
        this.subjects = subjects;
        this.site = site;
    }

    static String url(int port) {
        return origin(port) + "/";
    }

    String url() {
        return origin + "/";
    }

    boolean takes(LocalRequest request) {
        return request.origin().equals(origin) || request.path().equals(LocalProxy.STATUS_PATH);
    }

    void answer(LocalRequest request) throws IOException, BlockedException {
        boolean isAtHome = request.origin().equals(origin);
        if (request.mayChangeState()) {
            goOn(request);
        } else if (!isAtHome && request.isNavigation()) {
            Pages.redirect(request.exchange(), 303, url());
        } else if (!Pages.wantsPage(request.exchange())) {
            Pages.send(request.exchange(), 200, "application/json", Json.write(facts()));
        } else if (isAtHome) {
            Pages.sendForm(request.exchange(), Html.page(TITLE, wayOn() + state() + lastBlocked()));
        } else {
            String link = "<p>" + Html.link(url(), "Details") + "</p>";
            Pages.send(request.exchange(), 200, Html.MEDIA_TYPE, Html.page(TITLE, state() + link));
        }
    }

    synchronized void noteBlocked(String line) {
        blocked.addFirst(TIME.format(Instant.now()) + " " + line);
        if (blocked.size() > MAX_LISTED) {
            blocked.removeLast();
        }
    }

    private static String origin(int port) {
        return "http://" + Protocol.authority("http", HOST, port);
    }

    /** A form that is out of date changes nothing, and the user sees the present one. */
    private void goOn(LocalRequest request) throws IOException, BlockedException {
        if (!request.field("Origin").equals(origin)) {
            throw BlockedException.notSent(403, "Only you can go on, at " + url());
        }
        String form = new String(request.exchange().getRequestBody().readNBytes(MAX_FORM), UTF_8);
        ledger.goOn(form.replaceFirst("^token=", ""));
        Pages.redirect(request.exchange(), 303, url());
    }

    private String wayOn() {
        return ledger.doubt().map(OwnPage::wayOn).orElseGet(() -> "<p>" + Html.link(siteUrl, "Open the site") + "</p>");
    }

    private static String wayOn(Doubt doubt) {
        List<String> lines = new ArrayList<>();
        doubt.responses().stream()
                .limit(MAX_LISTED)
                .forEach(response -> lines.add(TIME.format(response.time()) + " " + response.request()));
        if (doubt.responses().size() > MAX_LISTED) {
            lines.add("and " + (doubt.responses().size() - MAX_LISTED) + " more");
        }
        return "<section>"
                + element("h2", "Some responses could not be sealed")
                + element("p", doubt.setback().inPlainWords())
                + element("p", "These reached your browser, and nothing proves that allowed software made them:")
                + Html.list(lines)
                + element("p", "The proxy sends no changes, such as a sign-in, until they are sealed or you go on.")
                + FORM.formatted(doubt.setback().token())
                + Html.finePrint(doubt.setback().cause().summary())
                + "</section>";
    }

    private String state() {
        List<String> sentences = new ArrayList<>(List.of(
                "The proxy verifies " + upstream() + ", and passes a response on once that is " + settings.until()
                        + ".",
                Subjects.describe(subjects.newest())));
        site.newest().ifPresent(verdict -> {
            sentences.add(describe(verdict));
            verdict.sources().forEach(source -> sentences.add("It was made from " + source + "."));
        });
        sentences.add("Signatures that wait for their seal: " + ledger.unsealed() + ".");
        return Html.each("p", sentences);
    }

    private synchronized String lastBlocked() {
        return blocked.isEmpty() ? "" : element("h2", "Last blocked") + Html.list(List.copyOf(blocked));
    }

    /** The site's scripts can read these. */
    private JsonObject facts() {
        Optional<Verdict> newest = site.newest();
        Optional<Release> release = newest.flatMap(Verdict::release);
        return new JsonObject()
                .put("upstream", upstream())
                .put("until", settings.until().toString())
                .put("subject", subjects.newest().orElse(null))
                .put("release", release.map(Release::name).orElse(null))
                .put("sourceUrl", release.flatMap(Release::sourceUrl).orElse(null))
                .put("commit", release.flatMap(Release::commit).orElse(null))
                .put("issuer", newest.flatMap(Verdict::issuer).orElse(null))
                .put("policySequence", newest.flatMap(Verdict::policySequence).orElse(null))
                .put(
                        "sources",
                        newest.map(Verdict::sources).orElse(List.of()).stream()
                                .map(SourceVerdict::toJson)
                                .map(VerdictJson::read)
                                .toList())
                .put("unsealed", ledger.unsealed())
                .put(
                        "failure",
                        ledger.doubt()
                                .map(doubt -> doubt.setback().cause().summary())
                                .orElse(null))
                .put("page", url());
    }

    private String upstream() {
        return Target.of(settings.upstream()).url();
    }

    private static String describe(Verdict verdict) {
        String software = verdict.release()
                .map(release -> "release " + release
                        + release.sourceUrl().map(url -> " (" + url + ")").orElse(""))
                .orElse("no release that the policy lists");
        return "The last response came from " + software
                + verdict.issuer()
                        .map(issuer -> ", on a machine that " + issuer + " certified")
                        .orElse("")
                + verdict.policySequence()
                        .map(sequence -> ", under policy " + sequence)
                        .orElse("") + ".";
    }
}
