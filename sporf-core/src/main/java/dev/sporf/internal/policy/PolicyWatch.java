package dev.sporf.internal.policy;

import dev.sporf.internal.UserFiles;
import dev.sporf.internal.protocol.envelope.PolicyTerm;
import dev.sporf.internal.protocol.wire.MalformedException;
import dev.sporf.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last good signed policy that a file held. The file is looked at whenever someone asks. */
public final class PolicyWatch {
    private static final Logger log = LoggerFactory.getLogger(PolicyWatch.class);

    /** File times are coarse, so a file that is younger than this could change again unseen. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    private static final int SET_GROUP_ID = 0x400;

    private final @Nullable Path file;
    private final Clock clock;
    private List<@Nullable Object> seen = List.of();
    private @Nullable ServedPolicy held;
    private @Nullable String trouble;

    /** What is served, and what is amiss with it. */
    public record Status(Optional<PolicyTerm> term, List<String> warnings) {}

    /** A file that is not there yet stops nothing, since a first policy is made from a server that runs. */
    public PolicyWatch(@Nullable Path file, Clock clock) {
        this.file = file;
        this.clock = clock;
        current();
    }

    public synchronized Status status() {
        Optional<PolicyTerm> term = current().map(ServedPolicy::term);
        Stream<String> expiry = term.flatMap(known -> known.warning(clock.instant())).stream();
        return new Status(
                term, Stream.concat(Stream.ofNullable(trouble), expiry).toList());
    }

    boolean hasFile() {
        return file != null;
    }

    synchronized Optional<ServedPolicy> current() {
        if (file != null) {
            try {
                readIfChanged(file);
            } catch (IOException e) {
                seen = List.of();
                complain(UserFiles.explain(e));
            } catch (MalformedException e) {
                complain("it is not a signed policy, as policy sign writes one: " + e.getMessage());
            }
        }
        return Optional.ofNullable(held);
    }

    private void readIfChanged(Path path) throws IOException {
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        List<@Nullable Object> stamp = Arrays.asList(now.fileKey(), now.lastModifiedTime(), now.size());
        if (stamp.equals(seen)) {
            return;
        }
        if (!now.isRegularFile() || now.size() > PolicyTerm.MAX_ENVELOPE_BYTES) {
            throw new IOException("it is not a file of at most " + (PolicyTerm.MAX_ENVELOPE_BYTES >> 20) + " MB");
        }
        checkGroup(path.toRealPath());
        Duration age = Duration.between(now.lastModifiedTime().toInstant(), Instant.now());
        seen = age.abs().compareTo(SETTLING) < 0 ? List.of() : stamp;
        ServedPolicy read = new ServedPolicy(UserFiles.read(path, PolicyTerm.MAX_ENVELOPE_BYTES));
        if (held == null || !held.tag().equals(read.tag())) {
            log.info(
                    "Sporf serves policy {}, which expires at {}",
                    read.term().sequence(),
                    read.term().expires());
        }
        held = read;
        trouble = null;
    }

    /**
     * The shipped IMA policy leaves a directory's files out by the group that they inherit, and one that is moved in
     * keeps its own. To open it would list a digest that no policy can hold, until the next boot.
     */
    private static void checkGroup(Path real) throws IOException {
        Path directory = Objects.requireNonNull(real.getParent());
        if (real.getFileSystem().supportedFileAttributeViews().contains("unix")
                && ((int) Files.getAttribute(directory, "unix:mode") & SET_GROUP_ID) != 0
                && !Files.getAttribute(directory, "unix:gid").equals(Files.getAttribute(real, "unix:gid"))) {
            throw new IOException("it lacks the group that its directory gives, so the kernel might measure it;"
                    + " run chgrp --reference with the directory");
        }
    }

    private void complain(String cause) {
        String complaint = "Sporf cannot use " + file + " (" + Settings.POLICY_FILE.name() + "), and serves "
                + (held == null ? "no policy" : "the last good policy") + ": " + cause;
        if (!complaint.equals(trouble)) {
            log.warn("{}", complaint);
        }
        trouble = complaint;
    }
}
