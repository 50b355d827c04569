package dev.sporf.verifier.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.listing.Build;
import dev.sporf.verifier.internal.listing.Digests;
import dev.sporf.verifier.internal.listing.Listing;
import dev.sporf.verifier.internal.listing.NameEncoding;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.Exclude;
import dev.sporf.verifier.internal.policy.FileSigner;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.upkeep.Edits;
import dev.sporf.verifier.internal.upkeep.LogDraft;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "add",
        description = {
            "Allow a release, an image, a directory tree, one entry, a kernel, a PCR's value or a vendor's key.",
            "Nothing is run, and what was allowed before stays allowed."
        })
final class PolicyAddCommand implements Callable<Integer> {
    private static final int MAX_KEY_BYTES = 1 << 20;

    @Mixin
    BuildOptions build = new BuildOptions();

    @Mixin
    AdditionOptions target = new AdditionOptions();

    @Mixin
    BootOptions boot = new BootOptions();

    @Option(names = "--name", paramLabel = "NAME", description = "One entry's name, exactly as the log has it.")
    @Nullable
    String name;

    @Option(names = "--encoded-name", paramLabel = "NAME", description = "The same, percent-encoded.")
    @Nullable
    String encodedName;

    @Option(names = "--digest", paramLabel = "DIGEST", description = "That entry's digest, such as sha256:<hex>.")
    @Nullable
    String digest;

    @Option(
            names = "--entry",
            paramLabel = "NAME=DIGEST",
            description = "In place of files, a release's application entry, as diff prints it. Repeatable.")
    List<String> entries = new ArrayList<>();

    @Option(names = "--pcr", paramLabel = "INDEX=HEX", description = "A value to allow for a PCR. Repeatable.")
    List<String> pcrs = new ArrayList<>();

    @Option(
            names = "--signer",
            paramLabel = "NAME=FILE",
            description = "A vendor's certificate or public key, whose signed files may run. Repeatable.")
    Map<String, Path> signers = new LinkedHashMap<>();

    @Option(names = "--required", paramLabel = "NAME", description = "A name that the log must hold. Repeatable.")
    List<String> required = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "PATTERN",
            description = "Names under which any code may run. Repeatable.")
    List<String> excludes = new ArrayList<>();

    @Option(names = "--allow-violations", description = "Allow entries whose content the kernel could not vouch for.")
    boolean allowViolations;

    @Option(names = "--scheme", paramLabel = "SCHEME", description = "A signature scheme to allow. Repeatable.")
    List<String> schemes = new ArrayList<>();

    private final Console console;

    PolicyAddCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Baseline more = Edits.union(code(), settings());
        if (more.equals(Baseline.EMPTY) && schemes.isEmpty() && boot.isEmpty()) {
            build.warn(console::warn);
            throw Failure.usage(
                    "there is nothing to add; give a jar, a directory with files, --uki, --name, --kernel, --pcr or --signer");
        }
        return target.policy.update(console, (before, warnings) -> {
            build.warn(warnings);
            if (build.uki != null) {
                target.baselines.orFirst(before, "image");
            }
            PolicyDocument after = before;
            if (!more.equals(Baseline.EMPTY)) {
                for (String baseline : target.logs.isEmpty() ? target.select(before) : Set.<String>of()) {
                    build.checkComplete(baseline, before.baselines().getOrDefault(baseline, Baseline.EMPTY), warnings);
                }
                after = target.add(before, more, warnings);
                for (String baseline : target.select(before)) {
                    after = after.withBaseline(
                            baseline,
                            build.withWitnesses(requireNonNull(after.baselines().get(baseline))));
                }
            }
            for (String baseline : boot.isEmpty() ? Set.<String>of() : target.select(before)) {
                after = after.withBaseline(
                        baseline, boot.addTo(after.baselines().getOrDefault(baseline, Baseline.EMPTY), warnings));
            }
            for (String scheme : schemes) {
                after = after.withScheme(scheme);
            }
            return after;
        });
    }

    /** The files, as a whole release if they are an application and it has a name. */
    private Baseline code() {
        String release = target.release;
        boolean onClassPath = target.logs.contains(LogName.APPLICATION) || (release != null && build.isApplication());
        if (!entries.isEmpty() && (release == null || !build.code.isEmpty())) {
            throw Failure.usage("--entry needs --release, and stands in place of jars and directories");
        }
        if (build.uki != null && release == null) {
            throw Failure.usage("an image is part of a release; name that with --release");
        }
        Build measured = build.measure(onClassPath);
        entries.forEach(entry -> addEntry(entry, measured.application()));
        if (release != null
                && (build.uki != null || !measured.application().digests().isEmpty())) {
            return build.release(release);
        }
        if (build.sourceUrl != null || build.commit != null) {
            throw Failure.usage("--source-url and --commit are a release's; give its jar and --release");
        }
        Baseline more = with(Baseline.EMPTY, LogName.IMA, target.draft(measured.ima()));
        return with(more, LogName.APPLICATION, target.draft(measured.application()));
    }

    private static void addEntry(String entry, Listing into) {
        int split = entry.lastIndexOf('=');
        if (split < 1) {
            throw Failure.usage("--entry takes NAME=DIGEST, with the name percent-encoded");
        }
        try {
            into.add(NameEncoding.decode(entry.substring(0, split)), Digests.parse(entry.substring(split + 1)));
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "cannot add the entry: " + e.getMessage(), e);
        }
    }

    private static Baseline with(Baseline baseline, LogName log, LogDraft draft) {
        LogBaseline built = draft.build();
        return built.equals(LogBaseline.EMPTY) ? baseline : baseline.with(log, built);
    }

    private Baseline settings() {
        LogName chosen = target.logs.equals(Set.of(LogName.APPLICATION)) ? LogName.APPLICATION : LogName.IMA;
        Baseline more = Baseline.EMPTY.plus(PcrValues.parse(pcrs));
        for (LogName log : LogName.OF_CODE) {
            LogDraft draft = new LogDraft();
            if (log == chosen) {
                draft.add(target.draft(entry()).build())
                        .require(required)
                        .exclude(excludes.stream().map(Exclude::new).toList())
                        .allowViolations(allowViolations);
            }
            if (log == LogName.IMA) {
                draft.trust(readSigners());
            }
            more = with(more, log, draft);
        }
        return more;
    }

    private Listing entry() {
        Listing listing = new Listing();
        if (name == null && encodedName == null && digest == null) {
            return listing;
        }
        if (digest == null || (name == null) == (encodedName == null)) {
            throw Failure.usage("an entry needs --digest, and either --name or --encoded-name");
        }
        try {
            String decoded = encodedName == null ? requireNonNull(name) : NameEncoding.decode(encodedName);
            listing.add(decoded, Digests.parse(digest));
            return listing;
        } catch (MalformedException e) {
            throw new Failure(Exit.USAGE, "cannot add the entry: " + e.getMessage(), e);
        }
    }

    private List<FileSigner> readSigners() {
        List<FileSigner> read = new ArrayList<>();
        signers.forEach((signer, file) -> {
            try {
                read.add(FileSigner.parse(signer, Inputs.file("the signer's key", file, MAX_KEY_BYTES)));
            } catch (MalformedException e) {
                throw Failure.cannot("read the signer's key", file, e);
            }
        });
        return read;
    }
}
