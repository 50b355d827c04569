package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.verifier.internal.listing.Build;
import dev.sporf.verifier.internal.listing.BuildInfo;
import dev.sporf.verifier.internal.listing.DirectoryKind;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Releases;
import dev.sporf.verifier.internal.upkeep.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that {@code add} and {@code publish} measure, where they are installed, and where they came from. */
final class BuildOptions {
    private static final Pattern COMMIT = Pattern.compile("\\w[\\w.+-]{0,127}");

    @Parameters(
            paramLabel = "JAR|DIRECTORY",
            description = "What a build made: the application first, then the rest of its class path.")
    List<Path> code = new ArrayList<>();

    @Option(
            names = "--path",
            paramLabel = "PATH",
            description = "Its real path on the host, for the ima log. For several, their directory, ending in /.")
    @Nullable
    String path;

    @Option(
            names = "--source-url",
            paramLabel = "URL",
            description = "Where the release's source is. By default, what its build information says.")
    @Nullable
    String sourceUrl;

    @Option(names = "--commit", paramLabel = "ID", description = "The commit that it was built from. Likewise.")
    @Nullable
    String commit;

    @Option(names = "--uki", paramLabel = "FILE", description = "The unified kernel image that the release boots from.")
    @Nullable
    Path uki;

    @Option(
            names = "--root",
            paramLabel = "DIRECTORY",
            description = "The tree of that image's root file system, for the ima log.")
    @Nullable
    Path root;

    private final Build build = new Build();
    private final List<String> remarks = new ArrayList<>();

    /** Whether the files are something that a JVM runs. A tree such as a JDK is not. */
    boolean isApplication() {
        return code.stream().anyMatch(item -> {
            try {
                return !Files.isDirectory(item)
                        || (path == null
                                ? DirectoryKind.of(item) != DirectoryKind.OTHER
                                : DirectoryKind.isRootOfClasses(item));
            } catch (IOException e) {
                throw Failure.cannot("add", item, e);
            }
        });
    }

    /** @param onClassPath whether directories are, or else are only trees for the kernel's list */
    Build measure(boolean onClassPath) {
        for (Path item : code) {
            try {
                if (!Files.isDirectory(item)) {
                    build.addJar(item, Optional.ofNullable(path).map(given -> within(given, item)));
                } else if (onClassPath) {
                    build.addDirectory(
                            item,
                            Optional.ofNullable(path).map(given -> code.size() == 1 ? given : within(given, item)));
                } else if (path == null) {
                    throw Failure.usage("give --path, the directory on the host where this tree will be installed");
                } else {
                    build.addTree(item, path);
                }
            } catch (IOException | MalformedException e) {
                throw Failure.cannot("add", item, e);
            }
        }
        if (root != null) {
            addRoot(root);
        }
        return build;
    }

    private void addRoot(Path tree) {
        if (uki == null) {
            throw Failure.usage("--root is an image's; give --uki too, or add the tree with --path");
        } else if (!Files.isDirectory(tree)) {
            throw Failure.usage("--root must be a directory, with the files that the image has under /");
        }
        try {
            build.addTree(tree, "/");
        } catch (IOException | MalformedException e) {
            throw Failure.cannot("add", tree, e);
        }
        if (!code.isEmpty()
                && code.stream().noneMatch(Files::isDirectory)
                && installedJars().isEmpty()) {
            throw Failure.usage("the jar is not in the tree under --root, so this image does not run it");
        }
    }

    /** Where the kernel will find the application's jars. */
    private List<String> installedJars() {
        Set<String> jars = Releases.contents(build.application().digests());
        return build.ima().digests().entrySet().stream()
                .filter(file -> !Collections.disjoint(file.getValue(), jars))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** What was measured, as a baseline with one release. */
    Baseline release(String name) {
        Optional<BuildInfo> info = readInfo();
        ListedRelease release = new ListedRelease(
                name,
                source(info),
                commit(info),
                build.application().digests(),
                build.ima().digests(),
                Optional.ofNullable(uki).map(file -> ImageCommand.read(file).measurements()));
        Baseline baseline = Baseline.EMPTY.withReleases(List.of(release));
        for (LogName log : LogName.OF_CODE) {
            baseline = release.digests(log).isEmpty() ? baseline : baseline.with(log, LogBaseline.EMPTY);
        }
        return baseline;
    }

    /** What shows that an image's kernel measures, for a baseline that requires nothing yet. */
    Baseline withWitnesses(Baseline baseline) {
        List<String> jars = installedJars();
        return baseline.log(LogName.IMA)
                .filter(ima -> root != null && ima.required().isEmpty())
                .map(ima -> ima.withRequired(Stream.concat(
                                Stream.of("boot_aggregate"), jars.stream().filter(jar -> jars.size() == 1))
                        .toList()))
                .map(ima -> baseline.with(LogName.IMA, ima))
                .orElse(baseline);
    }

    void warn(Consumer<String> warnings) {
        List.of(build.application().warnings(), build.ima().warnings(), remarks)
                .forEach(some -> some.forEach(warnings));
    }

    /** A build that one log allows and the other does not is rejected as soon as it is deployed. */
    void checkComplete(String baselineName, Baseline baseline, Consumer<String> warnings) {
        String subject = "the baseline " + Words.quoted(baselineName);
        if (!code.isEmpty()
                && path == null
                && root == null
                && baseline.log(LogName.IMA).isPresent()) {
            throw new EditException(subject + " appraises the ima log, which will name the jar by its path on the host."
                    + " Give that with --path, or leave ima alone with policy add --log application");
        }
        Set<String> files = build.ima().digests().keySet();
        if (files.stream().noneMatch(BuildOptions::isJar)) {
            return;
        }
        if (uki == null
                && baseline.log(LogName.APPLICATION).isPresent()
                && build.application().digests().isEmpty()) {
            warnings.accept("A tree is added to the ima log only. If it is an application, name its jars instead.");
        }
        List<String> requiredJars = baseline.log(LogName.IMA).map(LogBaseline::required).orElse(List.of()).stream()
                .filter(BuildOptions::isJar)
                .toList();
        if (!requiredJars.isEmpty() && Collections.disjoint(requiredJars, files)) {
            warnings.accept(subject + " requires " + Words.names(requiredJars) + ". If this jar replaces it under"
                    + " another path, a host will be rejected after its next reboot; see drop --required.");
        }
    }

    private String within(String given, Path item) {
        if (given.endsWith("/")) {
            return given + item.toAbsolutePath().normalize().getFileName();
        }
        if (code.size() > 1) {
            throw Failure.usage("with several files, --path is their directory; end it in /");
        }
        return given;
    }

    // Only the application's own counts: a library may carry its maker's.
    private Optional<BuildInfo> readInfo() {
        for (Path item : code) {
            try {
                if (!Files.isDirectory(item) || DirectoryKind.of(item) != DirectoryKind.LIBRARIES) {
                    return Optional.of(BuildInfo.of(item));
                }
            } catch (IOException e) {
                throw Failure.cannot("read the build information of", item, e);
            }
        }
        return Optional.empty();
    }

    // No message repeats the URL, which may hold a token.
    private Optional<String> source(Optional<BuildInfo> info) {
        Optional<String> remote = Optional.ofNullable(sourceUrl).or(() -> info.flatMap(BuildInfo::remote));
        Optional<String> url = remote.flatMap(BuildInfo::publicUrl);
        if (sourceUrl != null && url.isEmpty()) {
            throw Failure.usage("--source-url must be an http or https URL, with no @ after its host");
        } else if (remote.isPresent() && url.isEmpty()) {
            remarks.add("the build's remote is not a plain http or https URL, and was left out; give --source-url.");
        }
        return url;
    }

    private Optional<String> commit(Optional<BuildInfo> info) {
        if (commit != null) {
            if (!COMMIT.matcher(commit).matches()) {
                throw Failure.usage("--commit must be a commit's id, such as 3f2a9c1");
            }
            return Optional.of(commit);
        }
        if (info.filter(BuildInfo::isDirty).isPresent()) {
            remarks.add("the build had uncommitted changes, so its commit was left out; give --commit to name it.");
            return Optional.empty();
        }
        return info.flatMap(BuildInfo::commit).filter(COMMIT.asMatchPredicate());
    }

    private static boolean isJar(String file) {
        return file.endsWith(".jar") || file.endsWith(".war");
    }
}
