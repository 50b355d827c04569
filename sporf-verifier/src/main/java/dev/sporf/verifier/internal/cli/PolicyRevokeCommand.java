package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.Revocation;
import dev.sporf.verifier.internal.upkeep.EditException;
import dev.sporf.verifier.internal.upkeep.Issuers;
import dev.sporf.verifier.internal.upkeep.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "revoke",
        description = {
            "Reject a key that may have been stolen: a machine's, an issuer's or a publisher's.",
            "Unlike drop, it holds against any certificate, and for the receipts that the key had a part in."
        })
final class PolicyRevokeCommand implements Callable<Integer> {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{64}");

    @Mixin
    PolicyOption policy = new PolicyOption();

    @Option(
            names = "--issuer",
            paramLabel = "NAME",
            description = "An issuer, by name or by its key's hash, and so all that it certified. Repeatable.")
    List<String> issuers = new ArrayList<>();

    @Option(
            names = "--machine",
            paramLabel = "NAME",
            description = "A machine, by its key's hash, or by name if the policy lists it. Repeatable.")
    List<String> machines = new ArrayList<>();

    @Option(names = "--certificate", paramLabel = "FILE", description = "Each key in a node's certificate. Repeatable.")
    List<Path> certificates = new ArrayList<>();

    @Option(names = "--publisher", paramLabel = "PEM", description = "A former publisher's public key. Repeatable.")
    List<Path> publishers = new ArrayList<>();

    private final Console console;

    PolicyRevokeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (Stream.of(issuers, machines, certificates, publishers).allMatch(List::isEmpty)) {
            throw Failure.usage("there is nothing to revoke; give --issuer, --machine, --certificate or --publisher");
        }
        Stream<Revocation> certified = certificates.stream()
                .flatMap(file -> CertificateOrder.read(file).certificates().stream())
                .map(certificate -> named(certificate.key().machine(), certificate.name()));
        Stream<Revocation> former = publishers.stream()
                .flatMap(file -> PemFiles.readPublic(file).stream())
                .map(key -> named(key.id(), "a publisher"));
        List<Revocation> inFiles = Stream.concat(certified, former).toList();
        return policy.update(console, (before, warnings) -> {
            List<Revocation> all = new ArrayList<>(inFiles);
            issuers.forEach(wanted -> all.add(find("issuer", wanted, issuersOf(before), before)));
            machines.forEach(wanted -> all.add(find("machine", wanted, machinesOf(before), before)));
            PolicyDocument after = before;
            for (Revocation revocation : all) {
                after = Issuers.revoke(after, revocation);
            }
            if (!machines.isEmpty()) {
                warnings.accept("A node that keeps its own time has a second key. Revoke that too.");
            }
            return after;
        });
    }

    private static Revocation find(String kind, String wanted, List<Revocation> listed, PolicyDocument policy) {
        if (ID.matcher(wanted.strip()).matches()) {
            Hash id = Hash.parse(wanted.strip().toLowerCase(Locale.ROOT));
            return listed.stream()
                    .filter(known -> known.key().equals(id))
                    .findFirst()
                    .orElse(new Revocation(id, Optional.empty()));
        }
        List<Revocation> found = withName(wanted, listed);
        if (found.size() > 1) {
            throw new EditException("several keys have that name; give one of the hashes "
                    + found.stream().map(Revocation::key).toList() + " instead");
        }
        // Running it again changes nothing. A machine's name proves less, since a certified one may have taken it.
        List<Revocation> earlier = kind.equals("issuer") ? withName(wanted, policy.revoked()) : List.of();
        return Stream.concat(found.stream(), earlier.stream())
                .findFirst()
                .orElseThrow(() -> new EditException("it lists no " + kind + " named " + Words.quoted(wanted)
                        + (kind.equals("issuer")
                                ? ""
                                : ". For a certified one, give --certificate, or its key's hash, which is \"machine\""
                                        + " in its certificate and in a receipt")));
    }

    private static List<Revocation> withName(String name, List<Revocation> keys) {
        return keys.stream()
                .filter(known -> known.name().equals(Optional.of(name)))
                .distinct()
                .toList();
    }

    private static List<Revocation> issuersOf(PolicyDocument policy) {
        return policy.issuers().stream()
                .map(issuer -> named(issuer.key().id(), issuer.name()))
                .toList();
    }

    private static List<Revocation> machinesOf(PolicyDocument policy) {
        return policy.machines().stream()
                .map(machine -> named(machine.key().machine(), machine.name()))
                .toList();
    }

    private static Revocation named(Hash key, String name) {
        return new Revocation(key, Optional.of(name));
    }
}
