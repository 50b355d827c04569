package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Text;
import dev.sporf.verifier.internal.appraisal.Finding;
import dev.sporf.verifier.internal.listing.Digests;
import dev.sporf.verifier.internal.listing.NameEncoding;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.upkeep.Comparison.Differences;
import dev.sporf.verifier.internal.upkeep.Releases;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a finding as a shell comment and the command that would allow it. A server chooses its entries' names, so
 * each is quoted or percent-encoded, in the comment too.
 */
record Remedies(Path policy, URI server) {
    /** Printable ASCII that means the same between single quotes in every shell, and is not taken for an option. */
    private static final Pattern QUOTABLE = Pattern.compile("(?!-)[ -~&&[^\\\\\"]]+");

    private static final Pattern SCHEME = Pattern.compile("\\w[\\w.+-]{0,63}");

    /** Each command comes once, since a second drop would fail. */
    List<String> lines(Differences differences) {
        Set<String> commands = new HashSet<>();
        return Stream.concat(
                        differences.findings().stream().map(finding -> lines(finding, differences.builds())),
                        differences.builds().entrySet().stream()
                                .map(build -> release(build.getKey(), build.getValue())))
                .flatMap(List::stream)
                .filter(line -> line.startsWith("#") || commands.add(line))
                .toList();
    }

    private List<String> lines(Finding finding, Map<Machine, ListedRelease> builds) {
        if (finding instanceof Finding.Entry entry) {
            ListedRelease build = builds.get(entry.machine());
            List<String> lines = entry(entry);
            return build != null && build.lists(entry.log(), entry.name(), entry.digest())
                    ? lines.subList(0, 1)
                    : lines;
        } else if (finding instanceof Finding.Foreign foreign) {
            return foreign(foreign, builds.get(foreign.machine()));
        } else if (finding instanceof Finding.Incomplete lack) {
            String comment = on(lack.machine()) + lack.log() + " lacks " + shown(lack.name()) + " of the release "
                    + shown(lack.release());
            return lack.log() == LogName.IMA
                    ? List.of(comment, change("drop", lack.machine()) + " --required " + word(lack.name()))
                    : List.of(comment);
        } else if (finding instanceof Finding.Pcr pcr && pcr.value().isPresent()) {
            Hash value = pcr.value().get();
            return List.of(
                    on(pcr.machine()) + "PCR " + pcr.index() + " is " + value,
                    change("add", pcr.machine()) + " --pcr " + pcr.index() + "=" + value);
        } else if (finding instanceof Finding.Boot boot) {
            String unlike = on(boot.machine()) + "unlike the boot " + shown(boot.nearest()) + ", ";
            // Quoted, for a shell that takes no comments.
            Stream<String> comments = boot.differences().stream().map(what -> unlike + ShellWords.quote(what));
            return Stream.concat(
                            comments, Stream.of(Main.LAUNCH + " enroll " + word(server.toString()) + policyOption()))
                    .toList();
        } else if (finding instanceof Finding.Violation violation) {
            return List.of(
                    on(violation.machine()) + violation.log() + " has a violation, said to be for "
                            + shown(violation.name()),
                    change("add", violation.machine()) + " --log " + violation.log() + " --allow-violations");
        } else if (finding instanceof Finding.Missing missing) {
            String comment = on(missing.machine()) + missing.log() + " lacks the required " + shown(missing.name());
            return List.of(comment, change("drop", missing.machine()) + " --required " + word(missing.name()));
        } else if (finding instanceof Finding.UnknownMachine unknown) {
            return List.of(
                    "# the " + unknown.role() + " machine with the key " + unknown.key() + " is not enrolled",
                    Main.LAUNCH + " enroll " + word(server.toString()) + policyOption());
        } else if (finding instanceof Finding.Scheme scheme) {
            String comment = "# the scheme " + shown(scheme.name()) + " is not allowed";
            return SCHEME.matcher(scheme.name()).matches()
                    ? List.of(comment, Main.LAUNCH + " policy add" + policyOption() + " --scheme " + scheme.name())
                    : List.of(comment);
        }
        return List.of(fault(finding));
    }

    /** Something to put right on the host, since no addition to the policy would allow it. */
    private static String fault(Finding finding) {
        if (finding instanceof Finding.BadQuote bad) {
            return on(bad.machine())
                    + Text.printable("the quote does not verify: " + bad.cause().getMessage());
        } else if (finding instanceof Finding.Pcr pcr) {
            return on(pcr.machine()) + "PCR " + pcr.index() + " is pinned, but not quoted";
        } else if (finding instanceof Finding.Image image) {
            return on(image.machine()) + "it booted no listed image; add yours with --uki. "
                    + ShellWords.quote(image.why());
        } else if (finding instanceof Finding.OffImage off) {
            return on(off.machine()) + off.log() + " has " + shown(off.name()) + ", which is not of the booted release "
                    + shown(off.release());
        } else if (finding instanceof Finding.Revoked revoked) {
            return "# the key " + revoked.revocation().key() + " is revoked";
        } else if (finding instanceof Finding.BadCertificate bad) {
            return Text.printable("# the " + bad.role() + " machine with the key " + bad.key()
                    + " has a certificate that " + bad.why());
        } else if (finding instanceof Finding.LogMismatch log) {
            String what = log.claim().isAttested() ? "not the one that was quoted" : "appraised, but not attested";
            return on(log.machine()) + "the " + log.claim().name() + " log is " + what;
        }
        Finding.Stale stale = (Finding.Stale) finding;
        return on(stale.machine()) + "the attested time " + stale.attested() + " is too far from now";
    }

    // Outside a new build, it is a plug-in that some release happens to list.
    private List<String> foreign(Finding.Foreign foreign, @Nullable ListedRelease build) {
        List<String> lines = new ArrayList<>();
        lines.add(on(foreign.machine()) + "application has " + shown(foreign.name()) + " of the release "
                + shown(foreign.release()) + ", but is nearest to " + shown(foreign.nearest()));
        if (build == null || !build.application().containsKey(foreign.name())) {
            Finding.Entry entry =
                    new Finding.Entry(foreign.machine(), LogName.APPLICATION, foreign.name(), foreign.digest());
            entry(entry).stream().skip(1).forEach(lines::add);
        }
        return lines;
    }

    private List<String> release(Machine machine, ListedRelease build) {
        String comment = on(machine) + "its application is no listed release";
        if (!Releases.all(build.application(), (name, digest) -> Digests.isListable(digest))) {
            return List.of(comment + ", and has a digest that no policy can list");
        }
        StringBuilder command = new StringBuilder(change("add", machine) + " --release " + build.name());
        build.application()
                .forEach((name, digests) -> digests.forEach(digest -> command.append(" --entry ")
                        .append(ShellWords.quote(NameEncoding.encode(name) + "=" + digest))));
        return List.of(
                comment + ". Add your build's jar with --release, or else take it as it runs:", command.toString());
    }

    private List<String> entry(Finding.Entry entry) {
        String comment = on(entry.machine()) + entry.log() + " has " + shown(entry.name());
        if (!Digests.isListable(entry.digest())) {
            return List.of(comment + ", with a digest that no policy can list");
        }
        if (LogBaseline.isUnmeasured(entry.name())) {
            return List.of(comment + ", which stands for any code; enroll --allow-unmeasured would allow it");
        }
        String nameOption = QUOTABLE.matcher(entry.name()).matches() ? " --name " : " --encoded-name ";
        return List.of(
                comment,
                change("add", entry.machine()) + " --log " + entry.log() + nameOption + shown(entry.name())
                        + " --digest " + entry.digest());
    }

    private String change(String verb, Machine machine) {
        return Main.LAUNCH + " policy " + verb + policyOption() + " --baseline " + word(machine.baseline());
    }

    private String policyOption() {
        return " --policy " + ShellWords.quote(policy.toString());
    }

    private static String on(Machine machine) {
        return "# " + shown(machine.name()) + ": ";
    }

    private static String shown(String name) {
        return ShellWords.quote(QUOTABLE.matcher(name).matches() ? name : NameEncoding.encode(name));
    }

    /** For the user's own words, which have no encoded form. */
    private static String word(String text) {
        return ShellWords.quote(Text.printable(text));
    }
}
