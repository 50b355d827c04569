package dev.sporf.internal.servlet;

import dev.sporf.internal.enrolment.Challenge;
import dev.sporf.internal.enrolment.Offer;
import dev.sporf.internal.epoch.Signer;
import dev.sporf.internal.http.Protocol;
import dev.sporf.internal.measurement.LogName;
import dev.sporf.internal.measurement.LogRange;
import dev.sporf.internal.measurement.ServedLog;
import dev.sporf.internal.proof.KeyId;
import dev.sporf.internal.proof.KeyLeaf;
import dev.sporf.internal.proof.KeyProof;
import dev.sporf.internal.proof.Lease;
import dev.sporf.internal.proof.Seal;
import dev.sporf.internal.proof.StaticProof;
import dev.sporf.internal.root.EnrolmentDesk;
import dev.sporf.internal.shared.Fleet;
import dev.sporf.internal.statics.StaticContent;
import dev.sporf.internal.store.NoProofException;
import dev.sporf.internal.store.ProofStore;
import dev.sporf.internal.wire.MalformedException;
import dev.sporf.internal.wire.Problem;
import dev.sporf.internal.wire.RunId;
import dev.sporf.internal.wire.Text;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The resources under {@code /sporf/v1/}. Every request is a stranger's: nothing here reads a body or a session. */
public final class ProofResources {
    // Room for the most leaves that a seal request may name, at their longest.
    private static final int MAX_QUERY_LENGTH = 8192;

    private final ProofStore store;
    private final @Nullable Fleet fleet;
    private final Signer signer;
    private final StaticContent staticContent;
    private final AllowedOrigins origins;
    private final Supplier<Optional<EnrolmentDesk>> enrolment;

    public ProofResources(
            ProofStore store,
            @Nullable Fleet fleet,
            Signer signer,
            StaticContent staticContent,
            AllowedOrigins origins,
            Supplier<Optional<EnrolmentDesk>> enrolment) {
        this.store = store;
        this.fleet = fleet;
        this.signer = signer;
        this.staticContent = staticContent;
        this.origins = origins;
        this.enrolment = enrolment;
    }

    /** Whether the request is for one of these resources. */
    public static boolean isFor(HttpServletRequest request) {
        return pathInApplication(request).startsWith(Protocol.RESOURCES);
    }

    public void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        Cors.shareProof(request, response, origins);
        if (Cors.isPreflight(request)) {
            Cors.answerProofPreflight(request, response);
            return;
        }
        if (!request.getMethod().equals("GET") && !request.getMethod().equals("HEAD")) {
            response.setHeader("Allow", "GET, HEAD");
            Answers.problem(response, new Problem(405, "Proofs are read with GET."));
            return;
        }
        try {
            route(request, response);
        } catch (MalformedException e) {
            Answers.problem(response, new Problem(400, "Malformed request: " + e.getMessage() + "."));
        } catch (NoProofException e) {
            refuse(response, e);
        }
    }

    static void refuse(HttpServletResponse response, NoProofException refusal) throws IOException {
        if (refusal.status() == 503) {
            Answers.retrySoon(response);
        }
        Answers.problem(response, refusal.status(), refusal.toJson());
    }

    private void route(HttpServletRequest request, HttpServletResponse response) throws IOException, NoProofException {
        String resource = isFor(request) ? pathInApplication(request).substring(Protocol.RESOURCES.length()) : "";
        String[] path = resource.split("/", -1);
        if (path.length == 1 && path[0].equals("identity")) {
            Answers.json(response, store.identity().toJson());
        } else if (path.length == 2 && path[0].equals("keys")) {
            keyProof(KeyId.parse(path[1]), request, response);
        } else if (resource.equals(Lease.RESOURCE)) {
            Answers.gzippedJson(
                    request, response, signer.lease(keysToLease(request)).toJson());
        } else if (path.length == 2 && path[0].equals("seals")) {
            seal(new RunId(path[1]), leaves(request), request, response);
        } else if (path.length == 3 && path[0].equals("measurements")) {
            measurements(new RunId(path[1]), path[2], request, response);
        } else if (resource.equals(StaticProof.RESOURCE)) {
            StaticProofRequest.answer(staticContent.proofs(), request, response);
        } else if (resource.equals(Offer.RESOURCE)) {
            Answers.json(response, desk().offer().toJson());
        } else if (resource.equals(Challenge.RESOURCE)) {
            activate(request, response);
        } else {
            throw NoProofException.unknown(
                    "The resources here are identity, keys, leases, seals, static, measurements and enrolment.");
        }
    }

    private void keyProof(KeyId id, HttpServletRequest request, HttpServletResponse response)
            throws IOException, NoProofException {
        if (fleet != null && !store.has(id.run())) {
            FleetRequest.answer(fleet.keyProof(id), request, response, found -> Answers.json(response, found.toJson()));
            return;
        }
        KeyProof proof = store.keyProof(id);
        if (proof.keys().get(0).leaf().alg().equals(KeyLeaf.ECDSA_P256)) {
            Answers.json(response, proof.toJson());
        } else {
            Answers.gzippedJson(request, response, proof.toJson());
        }
    }

    private void seal(RunId run, List<Long> leaves, HttpServletRequest request, HttpServletResponse response)
            throws IOException, NoProofException {
        if (fleet != null && !store.has(run)) {
            FleetRequest.answer(
                    fleet.seal(run, leaves), request, response, seal -> Answers.json(response, seal.toJson()));
        } else {
            new SealRequest(store, run, leaves).answer(request, response);
        }
    }

    private static int keysToLease(HttpServletRequest request) {
        String given = only(request, "keys");
        long keys = given == null ? 0 : Text.parseNumber(given);
        if (keys < 1 || keys > Lease.MAX_KEYS) {
            throw new MalformedException("ask for 1 to " + Lease.MAX_KEYS + " keys, as in ?keys=25");
        }
        return (int) keys;
    }

    private EnrolmentDesk desk() throws NoProofException {
        return enrolment
                .get()
                .orElseThrow(() -> NoProofException.unknown(
                        "Enrolment is off. Start the server with a TPM and sporf.enrolment.enabled=true."));
    }

    // Only one request at a time waits here: the desk turns the others away at once.
    private void activate(HttpServletRequest request, HttpServletResponse response)
            throws IOException, NoProofException {
        EnrolmentDesk.Reply reply =
                desk().activate(Challenge.read(name -> only(request, name))).join();
        if (reply.status() == 503) {
            Answers.retrySoon(response);
        }
        if (reply.status() == 200) {
            Answers.json(response, reply.body());
        } else {
            Answers.problem(response, reply.status(), reply.body());
        }
    }

    private void measurements(RunId run, String logName, HttpServletRequest request, HttpServletResponse response)
            throws IOException, NoProofException {
        LogName name = LogName.find(logName)
                .orElseThrow(() -> NoProofException.unknown("The logs are named ima and application."));
        LogRange range = LogRange.parse(only(request, "from"), only(request, "to"));
        if (fleet != null && !store.has(run) && !store.has(run, name, range)) {
            FleetRequest.answer(fleet.measurements(run, name, range), request, response, entries -> {
                response.setContentType("application/octet-stream");
                // Nobody has checked these entries, so a cache must not keep a damaged copy for long.
                response.setHeader("Cache-Control", "max-age=10");
                response.getOutputStream().write(entries);
            });
            return;
        }
        ServedLog log = store.logs(run).get(name);
        if (!range.isWithin(log)) {
            throw NoProofException.unknown("The " + name + " log has " + log.count() + " entries.");
        }
        response.setContentType("application/octet-stream");
        response.setHeader("Cache-Control", "max-age=31536000, immutable");
        log.writeTo(response.getOutputStream(), range.from(), range.to());
    }

    private static List<Long> leaves(HttpServletRequest request) {
        List<String> values = query(request, "leaf");
        if (values.isEmpty() || values.size() > Seal.MAX_LEAVES) {
            throw new MalformedException("name 1 to " + Seal.MAX_LEAVES + " leaves, as in ?leaf=3&leaf=17");
        }
        return values.stream().map(Text::parseNumber).distinct().toList();
    }

    private static @Nullable String only(HttpServletRequest request, String name) {
        List<String> values = query(request, name);
        if (values.size() > 1) {
            throw new MalformedException("\"" + name + "\" is given more than once");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    // The values as they came, so that no container gets to throw over a broken escape.
    static List<String> query(HttpServletRequest request, String name) {
        String query = Objects.requireNonNullElse(request.getQueryString(), "");
        if (query.length() > MAX_QUERY_LENGTH) {
            throw new MalformedException("the query is longer than " + MAX_QUERY_LENGTH + " characters");
        }
        String prefix = name + "=";
        return Arrays.stream(query.split("&", -1))
                .filter(pair -> pair.startsWith(prefix))
                .map(pair -> pair.substring(prefix.length()))
                .toList();
    }

    private static String pathInApplication(HttpServletRequest request) {
        String pathInfo = request.getPathInfo();
        return pathInfo == null ? request.getServletPath() : request.getServletPath() + pathInfo;
    }
}
