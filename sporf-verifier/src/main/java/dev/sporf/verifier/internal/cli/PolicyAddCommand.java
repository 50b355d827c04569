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
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.LogDraft;
import dev.sporf.verifier.internal.upkeep.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        name = "add",
        description = {
            "Allow a built jar, a directory tree, one entry, a PCR's value or a vendor's key.",
            "Nothing is run, and what was allowed before stays allowed."
        })
final class PolicyAddCommand implements Callable<Integer> {
    private static final int MAX_KEY_BYTES = 1 << 20;

    @Parameters(paramLabel = "JAR|DIRECTORY", description = "What a build made.")
    List<Path> code = new ArrayList<>();

    @Mixin
    AdditionOptions target = new AdditionOptions();

    @Option(
            names = "--path",
            paramLabel = "PATH",
            description = "Its real path on the host, for the ima log. End it in / to keep a jar's own file name.")
    @Nullable
    String path;

    @Option(names = "--name", paramLabel = "NAME", description = "One entry's name, exactly as the log has it.")
    @Nullable
    String name;

    @Option(names = "--encoded-name", paramLabel = "NAME", description = "The same, percent-encoded.")
    @Nullable
    String encodedName;

    @Option(names = "--digest", paramLabel = "DIGEST", description = "That entry's digest, such as sha256:<hex>.")
    @Nullable
    String digest;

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
        Build build = new Build();
        code.forEach(item -> measure(item, build));
        Baseline more = collect(build);
        if (more.equals(Baseline.EMPTY) && schemes.isEmpty()) {
            build.ima().warnings().forEach(console::warn);
            throw Failure.usage(
                    "there is nothing to add; give a jar, a directory with files, --name, --pcr or --signer");
        }
        return target.policy.update(console, (before, warnings) -> {
            build.application().warnings().forEach(warnings);
            build.ima().warnings().forEach(warnings);
            PolicyDocument after = before;
            if (!more.equals(Baseline.EMPTY)) {
                target.select(before).forEach(baseline -> checkComplete(before, baseline, build, warnings));
                after = target.add(before, more, warnings);
            }
            for (String scheme : schemes) {
                after = after.withScheme(scheme);
            }
            return after;
        });
    }

    private void measure(Path item, Build build) {
        try {
            if (!Files.isDirectory(item)) {
                build.addJar(item, Optional.ofNullable(path).map(given -> installedJar(given, item)));
                return;
            }
            if (target.logs.contains(LogName.APPLICATION)) {
                build.addClasses(item);
            } else if (path == null) {
                throw Failure.usage("give --path, the directory on the host where this tree will be installed");
            }
            if (path != null) {
                build.addTree(item, path);
            }
        } catch (IOException | MalformedException e) {
            throw Failure.cannot("add", item, e);
        }
    }

    private String installedJar(String given, Path jar) {
        if (given.endsWith("/")) {
            return given + jar.getFileName();
        }
        if (code.size() > 1) {
            throw Failure.usage("with several jars, --path is their directory; end it in /");
        }
        return given;
    }

    private Baseline collect(Build build) {
        LogName chosen = target.logs.equals(Set.of(LogName.APPLICATION)) ? LogName.APPLICATION : LogName.IMA;
        Baseline more = Baseline.EMPTY.plus(PcrValues.parse(pcrs));
        for (LogName log : LogName.values()) {
            LogDraft draft = target.draft(
                    switch (log) {
                        case IMA -> build.ima();
                        case APPLICATION -> build.application();
                    });
            if (log == chosen) {
                draft.add(target.draft(entry()).build())
                        .require(required)
                        .exclude(excludes.stream().map(Exclude::new).toList())
                        .allowViolations(allowViolations);
            }
            if (log == LogName.IMA) {
                draft.trust(readSigners());
            }
            LogBaseline built = draft.build();
            more = built.equals(LogBaseline.EMPTY) ? more : more.with(log, built);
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

    /** A release that one log allows and the other does not is rejected as soon as it is deployed. */
    private void checkComplete(PolicyDocument policy, String baselineName, Build build, Consumer<String> warnings) {
        if (code.isEmpty() || !target.logs.isEmpty()) {
            return;
        }
        Baseline baseline = policy.baselines().getOrDefault(baselineName, Baseline.EMPTY);
        String subject = "the baseline " + Words.quoted(baselineName);
        if (path == null && baseline.log(LogName.IMA).isPresent()) {
            throw new EditException(subject + " appraises the ima log, which will name the jar by its path on the host."
                    + " Give that with --path, or leave ima alone with --log application");
        }
        Set<String> files = build.ima().digests().keySet();
        if (files.stream().noneMatch(PolicyAddCommand::isJar)) {
            return;
        }
        if (baseline.log(LogName.APPLICATION).isPresent()
                && build.application().digests().isEmpty()) {
            warnings.accept("A tree is added to the ima log only. Add the jars on its class path too, as jars.");
        }
        List<String> requiredJars = baseline.log(LogName.IMA).map(LogBaseline::required).orElse(List.of()).stream()
                .filter(PolicyAddCommand::isJar)
                .toList();
        if (!requiredJars.isEmpty() && Collections.disjoint(requiredJars, files)) {
            warnings.accept(subject + " requires " + Words.names(requiredJars) + ". If this jar replaces it under"
                    + " another path, a host will be rejected after its next reboot; see drop --required.");
        }
    }

    private static boolean isJar(String file) {
        return file.endsWith(".jar") || file.endsWith(".war");
    }
}
