package dev.sporf.verifier.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.log.LogName;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.protocol.quote.Role;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestQuoter;
import dev.sporf.testing.WeakEntries;
import dev.sporf.verifier.Policy;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.ListedRelease;
import dev.sporf.verifier.internal.policy.LogBaseline;
import dev.sporf.verifier.internal.policy.Machine;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyFile;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.RootKind;
import dev.sporf.verifier.internal.upkeep.LogDraft;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class EnrollCommandTest {
    private static final Hash NEW = Sha256.of(new byte[] {2});

    private StagedServer server;
    private Path policy;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        server = new StagedServer();
        policy = directory.resolve("policy.json");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void pinsTheBootAndBothLogsOfBothMachines() throws IOException {
        server.web.ima.addAll(IntStream.range(0, 1500)
                .mapToObj(i -> LogEntry.of("/bin/" + i, NEW))
                .toList());
        Run run = enroll().exits(0);

        assertThat(web().root()).isEqualTo(RootKind.FIRST_USE);
        assertThat(web().origins()).contains(List.of(server.origin()));
        assertThat(baseline().pcrs()).containsOnlyKeys(0, 2, 3, 4, 7, 8, 9);
        assertThat(log(LogName.IMA).digests()).hasSize(1500).containsEntry("/bin/1499", Set.of("sha256:" + NEW));
        assertThat(newest().application()).containsOnlyKeys("app.jar");
        Machine time = read().machine(server.time.id(), Role.TIME).orElseThrow();
        assertThat(read().baseline(time).logs()).containsOnlyKeys(LogName.APPLICATION);
        assertThat(run.out()).contains("added the web machine", "1500 new ima digests", "fetch " + server.url());
        assertThat(run.err()).contains("A baseline taken from a live host is taken on trust");
        assertThat(run.err()).containsOnlyOnce("offers no IMA log").contains("-time\" offers no IMA log");
    }

    @Test
    void aTimeAuthorityInTheSameProcessKeepsSharingTheServersBaseline() throws IOException {
        for (String release : List.of("1.jar", "2.jar")) {
            server.web.application.add(LogEntry.of(release, NEW));
            server.time.application.clear();
            server.time.application.addAll(server.web.application);
            server.web.application.add(LogEntry.of("plugins/loaded-between-the-quotes.jar", NEW));
            enroll().exits(0);

            assertThat(read().machines()).hasSize(2);
            assertThat(read().baselines()).containsOnlyKeys(web().baseline());
            assertThat(newest().application()).containsKey(release);
        }
    }

    @Test
    void requiresWhatShowsThatMeasuringIsOn() throws IOException {
        boot("/jdk", "/opt/shop.jar", Hash.ZERO);
        assertThat(enroll().exits(0).err()).doesNotContain("Nothing that", "will be rejected");
        assertThat(log(LogName.IMA).required())
                .containsExactly("boot_aggregate", "/jdk/bin/java", "/jdk/lib/modules", "/opt/shop.jar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/opt/shop-1.2.jar", "/opt/releases/41/shop.jar", "/opt/shop-e3b0c44.jar"})
    void doesNotRequireAJarThatIsNamedAfterItsRelease(String jar) throws IOException {
        boot("/jdk", jar, Hash.ZERO);
        enroll().exits(0);
        assertThat(log(LogName.IMA).required()).containsExactly("boot_aggregate", "/jdk/bin/java", "/jdk/lib/modules");
    }

    @Test
    void requiredNamesFollowAJdkAndAJarThatMoved() throws IOException {
        boot("/jdk", "/opt/shop.jar", Hash.ZERO);
        enroll().exits(0);
        boot("/newer", "/srv/store.jar", NEW);

        Run run = enroll().exits(0);
        assertThat(run.out()).contains("in place of");
        assertThat(run.err()).doesNotContain("will be rejected");
        assertThat(log(LogName.IMA).required())
                .containsExactly("boot_aggregate", "/newer/bin/java", "/newer/lib/modules", "/srv/store.jar");
    }

    @Test
    void aHostThatStoppedMeasuringKeepsItsRequiredNames() throws IOException {
        boot("/jdk", "/opt/shop.jar", Hash.ZERO);
        enroll().exits(0);
        server.web.ima.subList(2, server.web.ima.size()).clear();

        assertThat(enroll().exits(0).err()).contains("will be rejected", "/jdk/bin/java", "/opt/shop.jar");
        assertThat(log(LogName.IMA).required()).hasSize(4);
    }

    @Test
    void saysWhenNothingShowsThatMeasuringIsOn() {
        measure("boot_aggregate", "/bin/sh");
        assertThat(enroll().exits(0).err()).contains("that programs are measured", "reads are measured");
    }

    @Test
    void recordsNothingThatAGroupAllows() throws IOException {
        enroll().exits(0);
        LogBaseline released = new LogDraft()
                .add(log(LogName.APPLICATION))
                .allow(Map.of("app.jar", Set.of("sha256:" + NEW)), Optional.of("2"))
                .build();
        Baseline changed = baseline().with(LogName.APPLICATION, released);
        Machine web = web();
        new PolicyFile(policy).update(current -> current.with(web, changed));
        server.web.application.set(0, LogEntry.of("app.jar", NEW));

        assertThat(enroll().exits(0).out()).contains("nothing changed");
    }

    @Test
    void eachRootNeedsItsOwnFlag() throws IOException {
        server.time.software = true;
        assertThat(enrollWith().exits(2).err()).contains("--first-use", "--allow-software");
        assertThat(enrollWith("--first-use").exits(2).err()).contains("--allow-software");
        assertThat(enrollWith("--allow-software").exits(2).err()).contains("--first-use");
        assertThat(policy).doesNotExist();

        enroll("--allow-software").exits(0);
        Machine time = read().machine(server.time.id(), Role.TIME).orElseThrow();
        assertThat(time.root()).isEqualTo(RootKind.SOFTWARE);
        assertThat(read().baseline(time).pcrs()).isEmpty();
    }

    @Test
    void enrollingAgainChangesNothing() throws IOException {
        enroll("--origin", server.origin()).exits(0);
        byte[] first = Files.readAllBytes(policy);
        assertThat(enroll("--origin", server.origin()).exits(0).out()).contains("nothing changed");
        assertThat(policy).hasBinaryContent(first);
    }

    @Test
    void aNewReleaseJoinsTheOld() throws IOException {
        enroll().exits(0);
        server.web.application.set(0, LogEntry.of("app.jar", NEW));
        server.web.quoter.setPcr(4, NEW);
        server.scheme = "another-scheme";

        assertThat(enroll().exits(0).out()).contains("recorded the release \"enrolled-", "PCRs [4]");
        assertThat(baseline().releases())
                .extracting(release -> release.application().get("app.jar"))
                .containsExactly(Set.of("sha256:" + Hash.ZERO), Set.of("sha256:" + NEW));
        assertThat(baseline().pcrs().get(4)).containsExactly(Hash.ZERO, NEW);
        assertThat(read().schemes()).containsExactly(KeyLeaf.ECDSA_P256, "another-scheme");
        assertThat(read().machines()).hasSize(2);
    }

    @Test
    void keepsWhatThePolicyHad() throws IOException {
        enroll("--origin", "https://a.example").exits(0);
        edit(text -> text.replace("first-use", "tpm")
                .replace("\"maxAgeSeconds\": 30", "\"maxAgeSeconds\": 600")
                .replace("\"required\": []", "\"required\": [\"agent.jar\"]")
                .replace("\"excludes\": []", "\"excludes\": [\"plugins/*\"]"));
        PolicyDocument before = read();
        server.web.application.add(LogEntry.of("plugins/a.jar", NEW));

        assertThat(enrollWith().exits(0).err()).contains("lacks the required \"agent.jar\"");
        assertThat(enrollWith("--identity-only").exits(0).err()).contains("is still appraised");
        assertThat(read()).isEqualTo(before);
    }

    @Test
    void aSharedBaselineIsCopiedBeforeItGrows() throws IOException {
        server.web.application.addAll(server.time.application);
        enroll().exits(0);
        Machine time = read().machine(server.time.id(), Role.TIME).orElseThrow();
        String shared = web().baseline();
        edit(text -> text.replace("\"baseline\": \"" + time.baseline(), "\"baseline\": \"" + shared));
        server.web.application.add(LogEntry.of("new.jar", NEW));

        assertThat(enroll().exits(0).out()).contains("moved to the new baseline");
        assertThat(web().baseline()).isNotEqualTo(shared);
        assertThat(read().baseline(time.withBaseline(shared)).releases())
                .noneMatch(release -> release.application().containsKey("new.jar"));
        assertThat(newest().application()).containsOnlyKeys("app.jar", "clock.jar", "new.jar");
    }

    @Test
    void anotherKeyAtTheSameAddressIsRefused() throws IOException {
        enroll().exits(0);
        edit(text -> text.replace("\"name\": \"127", "\"name\": \"renamed-127"));
        PolicyDocument before = read();
        server.web.quoter = new TestQuoter();

        assertThat(enroll().exits(2).err())
                .contains("renamed-127", server.web.id().hex(), "--replace", "--join");
        assertThat(enroll("--replace", "--join").exits(2).err()).contains("exclude each other");
        assertThat(read()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--any-origin", "--origin=https://shop.example"})
    void aMachineThatIsNotBoundToItsAddressIsKnownByItsName(String binding) {
        enroll(binding).exits(0);
        server.web.quoter = new TestQuoter();
        assertThat(enroll(binding).exits(2).err()).contains("--replace");
    }

    @Test
    void anotherTimeKeyIsRefusedToo() throws IOException {
        enroll().exits(0);
        edit(text -> text.replace("\"name\": \"127", "\"name\": \"renamed-127"));
        Hash old = server.time.id();
        server.time.quoter = new TestQuoter();
        assertThat(enroll().exits(2).err()).contains("the time key " + server.time.id());

        enroll("--replace").exits(0);
        assertThat(read().machine(old, Role.TIME)).isEmpty();
        assertThat(read().machines()).hasSize(2);
    }

    @Test
    void aKeyThatReplacesTakesTheOldOnesPlaceButNotItsRoot() throws IOException {
        enroll("--origin", "https://shop.example").exits(0);
        edit(text -> text.replace("first-use", "tpm"));
        Machine old = web();
        server.web.quoter = new TestQuoter();

        assertThat(enrollWith("--replace").exits(2).err()).contains("--first-use");
        assertThat(enroll("--replace").exits(0).out())
                .contains("dropped the key " + old.key().machine());
        assertThat(read().machines()).hasSize(2);
        assertThat(web())
                .isEqualTo(new Machine(
                        old.name(), Role.WEB, web().key(), RootKind.FIRST_USE, old.baseline(), old.origins()));
    }

    @Test
    void aKeyThatJoinsSharesABaselineOnlyIfItPassesUnderIt() throws IOException {
        enroll().exits(0);
        Machine first = web();
        server.web.quoter = new TestQuoter();
        enroll("--join").exits(0);
        assertThat(web().baseline()).isEqualTo(first.baseline());
        assertThat(web().origins()).isEqualTo(first.origins());
        assertThat(enroll().exits(0).out()).contains("nothing changed");

        server.web.quoter = new TestQuoter();
        server.web.application.set(0, LogEntry.of("other.jar", NEW));
        assertThat(enroll("--replace").exits(2).err()).contains("unknown which", "policy drop");
        enroll("--join").exits(0);
        assertThat(newest().application()).containsOnlyKeys("other.jar");
        assertThat(read().machines()).hasSize(4).extracting(Machine::name).doesNotHaveDuplicates();
    }

    @Test
    void anotherSitesKeyGainsThisOriginOnlyWhenTheUserSaysSo() throws IOException {
        try (StagedServer other = new StagedServer()) {
            Run.of("enroll", server.url(), other.url(), "--policy", policy, "--first-use")
                    .exits(0);
            server.web.quoter = other.web.quoter;
            assertThat(enroll().exits(2).err()).contains("--replace");
            assertThat(web().origins()).contains(List.of(other.origin()));

            enroll("--replace").exits(0);
            assertThat(web().origins()).contains(List.of(other.origin(), server.origin()));
            assertThat(read().machines())
                    .filteredOn(machine -> machine.role() == Role.WEB)
                    .hasSize(1);
        }
    }

    @Test
    void aMachineThatMaySpeakForAnyOriginStaysSoUntilItIsBound() throws IOException {
        assertThat(enroll("--any-origin", "--origin", server.origin()).exits(2).err())
                .contains("exclude each other");
        enroll("--any-origin").exits(0);
        assertThat(enroll().exits(0).err()).contains("may speak for any origin");
        assertThat(web().origins()).isEmpty();

        enroll("--origin", server.origin()).exits(0);
        assertThat(web().origins()).contains(List.of(server.origin()));
    }

    @Test
    void aKeyThatSaysItIsAFileDoesNotKeepABetterRoot() {
        enroll().exits(0);
        server.web.software = true;
        assertThat(enroll("--allow-software").exits(2).err()).contains("has the root first-use");
    }

    @Test
    void aBaselineThatAppraisesNoApplicationIsRefused() {
        server.web.application.clear();
        assertThat(enroll().exits(2).err()).contains("--identity-only");
        measure("boot_aggregate", "/jdk/bin/java", "/jdk/lib/modules", "/jdk/lib/jrt-fs.jar", "/opt/sporf-daemon.jar");
        assertThat(enroll().exits(2).err()).contains("--identity-only");
        assertThat(policy).doesNotExist();

        enroll("--identity-only").exits(0);
    }

    @Test
    void behindTheDaemonTheJarsAtLastingPathsAreRequired() throws IOException {
        server.web.application.clear();
        measure(
                "boot_aggregate",
                "/bin/sh",
                "/opt/sporf-daemon.jar",
                "/opt/app.jar",
                "/opt/lib-1.2.jar",
                "/var/tmp/a.jar");
        enroll().exits(0);
        assertThat(log(LogName.IMA).required())
                .containsExactly("boot_aggregate", "/opt/sporf-daemon.jar", "/opt/app.jar");
    }

    @Test
    void enrollingAgainRequiresAJarThatWasNotRequired() throws IOException {
        boot("/jdk", "/opt/shop-1.2.jar", Hash.ZERO);
        enroll().exits(0);
        server.web.ima.add(LogEntry.of("/opt/shop.jar", Hash.ZERO));
        enroll().exits(0);
        assertThat(log(LogName.IMA).required()).endsWith("/jdk/lib/modules", "/opt/shop.jar");
    }

    @Test
    void unmeasuredCodeIsAllowedOnlyWhenAskedFor() throws IOException {
        server.web.application.add(LogEntry.of("unmeasured/absent", Hash.ZERO));
        assertThat(enroll().exits(2).err()).contains("unmeasured/absent", "--allow-unmeasured");
        assertThat(policy).doesNotExist();

        enroll("--allow-unmeasured").exits(0);
        assertThat(log(LogName.APPLICATION).digests()).containsKey("unmeasured/absent");
        assertThat(enroll().exits(0).out()).contains("nothing changed");
    }

    @Test
    void originsAreNormalisedAndAdded() throws IOException {
        Run run = enroll("--origin", "HTTPS://Shop.Example:443/").exits(0);
        assertThat(run.err()).contains("add --origin " + server.origin());
        assertThat(run.out()).contains("fetch https://shop.example/shop/PATH");
        enroll("--origin", "http://b.example:8080", "--origin", "https://shop.example")
                .exits(0);
        assertThat(web().origins()).contains(List.of("https://shop.example", "http://b.example:8080"));
        assertThat(enroll("--origin", "shop.example").exits(2).err()).contains("--origin", "is not an origin");
    }

    @Test
    void identityOnlyAppraisesNothing() throws IOException {
        enroll("--identity-only").exits(0);
        assertThat(read().baselines().values()).containsExactly(Baseline.EMPTY, Baseline.EMPTY);
    }

    @Test
    void aViolationIsReportedAndNotAllowed() throws IOException {
        measure("/bin/sh");
        server.web.ima.add(WeakEntries.violation("/bin/unknown"));

        assertThat(enroll().exits(0).err()).contains("will be rejected", "1 violation", "allowViolations");
        assertThat(log(LogName.IMA).digests()).containsOnlyKeys("/bin/sh");
        assertThat(log(LogName.IMA).allowViolations()).isFalse();
    }

    @Test
    void refusesAListThatShowsNoProgram() throws Exception {
        measure("boot_aggregate", "/usr/lib/modules/6.8.0/kernel/fs/xfs/xfs.ko");
        assertThat(enroll().exits(2).err()).contains("shows no program", "40-force-partuuid.cfg", "doctor");
        assertThat(policy).doesNotExist();

        assertFirstUseLeavesOutTheList();
        enroll("--identity-only").exits(0);
    }

    @Test
    void refusesSha1FileDigests() throws Exception {
        boot("/jdk", "/opt/shop.jar", Hash.ZERO);
        server.web.ima.add(WeakEntries.sha1("/bin/ls"));
        assertThat(enroll().exits(2).err()).contains("SHA-1", "/bin/ls", "ima_hash=sha256");
        assertThat(policy).doesNotExist();

        assertFirstUseLeavesOutTheList();
    }

    private void assertFirstUseLeavesOutTheList() throws Exception {
        assertThat(Policy.trustOnFirstUse(URI.create(server.url())).toJson())
                .contains("app.jar")
                .doesNotContain("\"ima\"");
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 1})
    void refusesATimeThatIsFarFromNow(long hours) {
        server.unixMillis = Instant.now().plus(Duration.ofHours(hours)).toEpochMilli();
        assertRefused("stale");
    }

    @Test
    void aServersNamesCannotDriveTheTerminal() {
        enroll().exits(0);
        server.web.application.add(LogEntry.of("a\u001b[2J", NEW));
        assertThat(enroll().exits(0).out()).contains("a\\u001b[2J").doesNotContain("\u001b");
    }

    @Test
    void refusesAnEpochThatWasNotQuoted() {
        server.alterIdentity = json -> json.replace("\"size\":1", "\"size\":2");
        assertRefused("bad-quote: in the web attestation");
    }

    @Test
    void refusesATimeThatWasNotQuoted() {
        server.alterIdentity = json -> json.replace("\"size\":0", "\"size\":2");
        assertRefused("bad-quote: in the time attestation");
    }

    @Test
    void refusesAnAttestationThatNamesAnotherKey() {
        server.alterIdentity = json -> json.replace(server.web.id().hex(), NEW.hex());
        assertRefused("names another key");
    }

    @Test
    void refusesALogThatDoesNotReplay() {
        server.alterEntries = entries -> List.of(LogEntry.of("app.jar", NEW));
        assertRefused("log-mismatch");
    }

    @Test
    void refusesALogShorterThanItsCount() {
        server.alterIdentity = json -> json.replace("\"count\":1", "\"count\":2");
        assertRefused("log-mismatch");
    }

    @Test
    void refusesWhatIsNotAnIdentity() {
        server.alterIdentity = json -> "<html>";
        assertRefused("malformed");
        server.alterIdentity = json -> json.replace(KeyLeaf.ECDSA_P256, "a b");
        assertRefused("not the name of a scheme");
    }

    @Test
    void aWrongContextPathIsUnavailable() {
        Run run = Run.of("enroll", server.origin(), "--policy", policy, "--first-use")
                .exits(3);
        assertThat(run.err()).contains("404", "context path");
    }

    @Test
    void aPolicyWithAMistakeIsLeftAlone() throws IOException {
        Files.writeString(policy, "{\n\"version\": 1,\n\"machnes\": [] }");
        assertThat(enroll().exits(2).err()).contains("line 3", "did you mean \"machines\"");
        assertThat(policy).content().contains("machnes");
    }

    private void boot(String jdk, String jar, Hash release) {
        Hash other = Sha256.of();
        server.web.application.set(0, LogEntry.of("app.jar", release));
        server.web.ima.clear();
        Stream.of("boot_aggregate", "/bin/sh", jdk + "/bin/java", jdk + "/lib/modules")
                .forEach(name -> server.web.ima.add(LogEntry.of(name, other)));
        server.web.ima.add(LogEntry.of(jar, release));
    }

    private void measure(String... names) {
        Stream.of(names).forEach(name -> server.web.ima.add(LogEntry.of(name, NEW)));
    }

    private void assertRefused(String why) {
        assertThat(enroll().exits(1).err()).contains(why);
        assertThat(policy).doesNotExist();
    }

    private Run enroll(String... options) {
        return Run.of("enroll", server.url(), "--policy", policy, "--first-use", options);
    }

    private Run enrollWith(String... options) {
        return Run.of("enroll", server.url() + "/", "--policy", policy, options);
    }

    private void edit(UnaryOperator<String> change) throws IOException {
        Files.writeString(policy, change.apply(Files.readString(policy)));
    }

    private PolicyDocument read() throws IOException {
        return PolicyReader.read(Files.readAllBytes(policy));
    }

    private Machine web() throws IOException {
        return read().machine(server.web.id(), Role.WEB).orElseThrow();
    }

    private Baseline baseline() throws IOException {
        return read().baseline(web());
    }

    private ListedRelease newest() throws IOException {
        return baseline().releases().get(baseline().releases().size() - 1);
    }

    private LogBaseline log(LogName name) throws IOException {
        return baseline().log(name).orElseThrow();
    }
}
