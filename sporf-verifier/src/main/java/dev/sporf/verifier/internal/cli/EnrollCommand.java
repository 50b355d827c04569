package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.AtomicFile;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.enrolment.Census;
import dev.sporf.verifier.internal.enrolment.Enrolment;
import dev.sporf.verifier.internal.enrolment.EnrolmentException;
import dev.sporf.verifier.internal.enrolment.Observation;
import dev.sporf.verifier.internal.enrolment.Report;
import dev.sporf.verifier.internal.enrolment.Survey;
import dev.sporf.verifier.internal.enrolment.Surveys;
import dev.sporf.verifier.internal.enrolment.Terms;
import dev.sporf.verifier.internal.enrolment.Terms.OtherKey;
import dev.sporf.verifier.internal.enrolment.TpmCheckException;
import dev.sporf.verifier.internal.enrolment.UndecidedException;
import dev.sporf.verifier.internal.fetch.FetchException;
import dev.sporf.verifier.internal.fetch.ProofClient;
import dev.sporf.verifier.internal.message.Target;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyFile;
import dev.sporf.verifier.internal.policy.RootKind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "enroll",
        description = {
            "Add servers and their time authorities to a policy, or certify one with an issuer's key.",
            "They are taken as they are now. Enrolling again allows a new release beside the old.",
            "The policy is made if there is none. It can be a signed one only with --issuer-key."
        })
final class EnrollCommand implements Callable<Integer> {
    private static final int MAX_MACHINES = 1000;

    @Parameters(paramLabel = "URL", arity = "1..*", description = "Each server's URL, with its context path.")
    List<String> urls = new ArrayList<>();

    @Option(
            names = "--machines",
            paramLabel = "COUNT",
            description = "The URL is a load balancer's: ask it until this many machines have answered.")
    @Nullable
    Integer machines;

    @Mixin
    PolicySourceOptions policyOptions = new PolicySourceOptions();

    @Option(
            names = "--release",
            paramLabel = "NAME",
            converter = ReleaseName.class,
            description = "A name for the release that the server runs. By default, one is made from its digests.")
    @Nullable
    String release;

    @Mixin
    TpmOptions tpmOptions = new TpmOptions();

    @Option(names = "--first-use", description = "Take it on trust that a key lives in a TPM.")
    boolean firstUse;

    @Option(names = "--allow-software", description = "Accept the software root, which is for development.")
    boolean allowSoftware;

    @Option(
            names = "--origin",
            paramLabel = "ORIGIN",
            description =
                    "An origin that the server may speak for. Repeatable. By default, a new server gets its URL's.")
    List<String> origins = new ArrayList<>();

    @Option(
            names = "--any-origin",
            description = "Let the server speak for any origin, and so for every other site in the policy.")
    boolean anyOrigin;

    @Option(names = "--replace", description = "Where another key answers than was enrolled, trust it instead.")
    boolean replace;

    @Option(names = "--join", description = "Where another key answers than was enrolled, trust both.")
    boolean join;

    @Option(
            names = "--allow-unmeasured",
            description = "Allow any code from the places that the server cannot measure.")
    boolean allowUnmeasured;

    @Option(
            names = "--pcrs",
            paramLabel = "LIST",
            description = "Pin just these PCRs, such as 0,2,3, and judge the rest by the boot log if there is one.")
    @Nullable
    String pcrs;

    @Option(names = "--identity-only", description = "Add the keys alone, and appraise nothing that they run.")
    boolean identityOnly;

    @Mixin
    IssuerOptions issuerOptions = new IssuerOptions();

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    private final Console console;

    EnrollCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<URI> applications = urls.stream().map(Inputs::url).toList();
        if (machines != null && (machines < 1 || machines > MAX_MACHINES)) {
            throw Failure.usage("--machines is " + machines + ", but must be from 1 to " + MAX_MACHINES);
        }
        Terms terms = terms();
        if (issuerOptions.areGiven()) {
            return issue(applications, terms);
        }
        Path policy = policyOptions.plainFile();
        PolicyDocument before = read(policy);
        Instant asked = Instant.now();
        Enrolment enrolment = new Enrolment(survey(applications), terms);
        enrolment.fleet().surveys().forEach(survey -> requireFresh(survey.attestedAt(), asked, before.maxAgeSeconds()));
        requireNoneRevoked(enrolment.fleet(), before);
        Set<RootKind> uncertified = enrolment.uncertifiedRoots(before);
        requireFlags(uncertified, enrolment.fleet());

        Report report = new Report();
        boolean changed = update(policy, enrolment, report);

        report.changes().forEach(console.out()::println);
        console.out().println(changed ? "wrote " + policy : policy + " already has this server; nothing changed");
        report.warnings().forEach(console::warn);
        warnOfWhatIsNotShown(uncertified);
        console.out().println("next: " + nextCommand(applications.get(0), terms.origins(), policy));
        return Exit.VERIFIED;
    }

    private int issue(List<URI> applications, Terms terms) {
        if (applications.size() > 1) {
            throw Failure.usage("--issuer-key certifies one node at a time; give its own URL alone");
        }
        CertificateOrder order = issuerOptions.order(policyOptions.inForce(console), terms.origins());
        Instant asked = Instant.now();
        Surveys fleet = survey(applications);
        Survey node = fleet.surveys().get(0);
        requireFresh(node.attestedAt(), asked, order.policy().maxAgeSeconds());
        requireNoneRevoked(fleet, order.policy());
        Consumer<Set<RootKind>> accept = roots -> {
            requireFlags(roots, fleet);
            warnOfWhatIsNotShown(roots);
        };
        URI url = applications.get(0);
        Remedies remedies = new Remedies(policyOptions.editableFile(), url);
        order.fill(node, serverOptions.resources(url), accept, replace, remedies, console);
        return Exit.VERIFIED;
    }

    private static void requireNoneRevoked(Surveys fleet, PolicyDocument policy) {
        for (Observation machine : fleet.machines()) {
            if (policy.isRevoked(machine.key().machine())) {
                String key = "the " + machine.role() + " key " + machine.key().machine();
                throw new Failure(
                        Exit.REJECTED,
                        "nothing was enrolled: the policy has revoked " + key
                                + ". Rebuild that machine with an empty state directory, which gives it new keys.",
                        null);
            }
        }
    }

    private Terms terms() {
        if (anyOrigin && !origins.isEmpty()) {
            throw Failure.usage("--origin and --any-origin exclude each other");
        }
        if (identityOnly && release != null) {
            throw Failure.usage("--identity-only records no release, and so takes no --release");
        }
        if (replace && join) {
            throw Failure.usage("--replace and --join exclude each other");
        }
        OtherKey otherKey = replace ? OtherKey.REPLACE : join ? OtherKey.JOIN : OtherKey.REFUSE;
        List<String> normalised = origins.stream().map(Inputs::origin).toList();
        if (identityOnly && pcrs != null) {
            throw Failure.usage("--identity-only appraises nothing, so it takes no --pcrs");
        }
        return new Terms(
                normalised,
                anyOrigin,
                identityOnly,
                allowUnmeasured,
                otherKey,
                Optional.ofNullable(release),
                Optional.ofNullable(pcrs).map(PcrValues::parseList));
    }

    private static PolicyDocument read(Path policy) {
        try {
            return new PolicyFile(policy).readOrEmpty();
        } catch (IOException | MalformedException e) {
            throw Failure.cannot("read the policy", policy, e);
        }
    }

    private static boolean update(Path policy, Enrolment enrolment, Report report) {
        try {
            AtomicFile.checkWritable(policy);
            return new PolicyFile(policy).update(current -> {
                PolicyDocument enrolled = enrolment.applyTo(current, report);
                enrolment.requireAppraisal(enrolled);
                return enrolled;
            });
        } catch (UndecidedException e) {
            throw new Failure(Exit.USAGE, "nothing was enrolled. " + e.getMessage(), e);
        } catch (IOException | MalformedException e) {
            throw Failure.cannot("update the policy", policy, e);
        }
    }

    private Surveys survey(List<URI> applications) {
        Set<LogName> logs = identityOnly ? Set.of() : EnumSet.allOf(LogName.class);
        List<ProofClient> servers =
                applications.stream().map(serverOptions::resources).toList();
        TpmOptions.Plan plan = tpmOptions.plan(servers, machines != null, serverOptions.puzzles.anonymous());
        Census census = new Census(servers, logs);
        try {
            return certify(plan, machines == null ? census.askEach() : census.gather(machines));
        } catch (FetchException e) {
            String hint = e.status() == 404
                    ? ". Give the URL of an application that runs Sporf, with its context path and no more"
                    : "";
            throw new Failure(Exit.UNAVAILABLE, "nothing was enrolled: unavailable: " + e.getMessage() + hint, e);
        } catch (MalformedException e) {
            throw new Failure(Exit.REJECTED, "nothing was enrolled: the answer is malformed: " + e.getMessage(), e);
        } catch (EnrolmentException e) {
            throw new Failure(Exit.REJECTED, "nothing was enrolled: " + e.getMessage(), e);
        }
    }

    private static Surveys certify(TpmOptions.Plan plan, Surveys fleet) {
        try {
            return plan.certify(fleet);
        } catch (FetchException e) {
            throw new Failure(Exit.UNAVAILABLE, "nothing was enrolled: unavailable: " + e.getMessage(), e);
        } catch (TpmCheckException e) {
            throw new Failure(Exit.REJECTED, "nothing was enrolled: " + e.getMessage(), e);
        }
    }

    private void requireFlags(Set<RootKind> uncertified, Surveys fleet) {
        List<String> needs = new ArrayList<>();
        if (uncertified.contains(RootKind.SOFTWARE) && !allowSoftware) {
            needs.add("The server or its time authority uses the software root, which proves nothing about hardware."
                    + " For development, add --allow-software.");
        }
        if (uncertified.contains(RootKind.FIRST_USE) && !firstUse) {
            boolean onlyTime =
                    fleet.surveys().stream().noneMatch(survey -> survey.web().root() == RootKind.FIRST_USE);
            needs.add((onlyTime ? "The server's time authority" : "The server or its time authority")
                    + " says that its key lives in a TPM, and nothing shows it. To have it shown, add "
                    + (onlyTime ? "" : "--ek and --ca, and for a time server ") + "--time-url and --time-ek."
                    + " To take it on trust, add --first-use.");
        }
        if (!needs.isEmpty()) {
            throw Failure.usage("nothing was enrolled. " + String.join(" ", needs));
        }
    }

    private void warnOfWhatIsNotShown(Set<RootKind> uncertified) {
        if (uncertified.contains(RootKind.SOFTWARE)) {
            console.warnOfSoftwareRoot();
        }
        if (uncertified.contains(RootKind.FIRST_USE)) {
            console.warn(
                    "That a first-use key lives in a TPM is taken on trust. Enrol over a connection that you trust.");
        }
        if (identityOnly) {
            console.warn("With --identity-only, a new machine may run anything.");
        }
    }

    // A replayed identity would bring back a key or a release that was dropped.
    private static void requireFresh(Instant attestedAt, Instant asked, long maxAgeSeconds) {
        if (attestedAt.isBefore(asked.minusSeconds(maxAgeSeconds))
                || attestedAt.isAfter(Instant.now().plusSeconds(maxAgeSeconds))) {
            throw new Failure(
                    Exit.REJECTED,
                    "nothing was enrolled: stale: the server's attested time, " + attestedAt
                            + ", is more than the policy's " + maxAgeSeconds
                            + " s from this machine's clock. Check both clocks and the time server.",
                    null);
        }
    }

    private static String nextCommand(URI application, List<String> bound, Path policy) {
        Target target = Target.of(application);
        String origin = bound.isEmpty() || bound.contains(target.origin()) ? target.origin() : bound.get(0);
        String example = origin + target.path().replaceAll("/+$", "") + "/PATH";
        return Main.LAUNCH + " fetch " + ShellWords.quote(example) + " --policy " + ShellWords.quote(policy.toString());
    }
}
