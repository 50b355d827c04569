package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each safeguard that needs no protection keys, beside what happens without it. */
class VaultTest {
    static final List<String> LEFTOVERS = List.of(
            "registers",
            "registers, brief",
            "thread's stack",
            "thread's stack, brief",
            "signal's frame",
            "signal's frame, brief");

    @TempDir
    static Path directory;

    private static Path program;
    private static List<String> guarded;
    private static List<String> plain;

    @BeforeAll
    static void tryEachWay() throws Exception {
        program = VaultCheck.build(directory);
        guarded = run("protected");
        plain = run("plain");
    }

    @Test
    void guardPagesFault() {
        assertThat(guarded).contains("step: found", "below: guard fault", "above: guard fault");
    }

    @Test
    void aForkWipes() {
        assertThat(guarded).contains("child: nothing");
        assertThat(plain).contains("child: found");
    }

    @Test
    void pagesAreLockedAndLeftOutOfDumps() {
        assertThat(guarded).contains("pages: locked, not dumped");
        assertThat(plain).contains("pages: swappable, dumped");
        assertThat(VaultCheck.protectionIn(guarded).toString())
                .startsWith("memory (off the heap, guard pages, locked, not in core dumps, wiped on fork");
        assertThat(VaultCheck.protectionIn(plain)).hasToString("none (in ordinary native memory)");
    }

    @Test
    void aStepLeavesNothingInRegistersOrOnAStack() {
        Assumptions.assumeTrue(System.getProperty("os.arch").matches("amd64|aarch64"), "This CPU lacks the safeguard");

        for (String stack : List.of("step's stack", "small stack")) {
            assertThat(guarded).contains(stack + ": locked, not dumped", stack + ": nothing");
            assertThat(plain).contains(stack + ": swappable, dumped", stack + ": found");
        }
        for (String way : LEFTOVERS) {
            assertThat(guarded).contains(way + ": nothing");
            assertThat(plain).contains(way + ": found");
        }
    }

    @Test
    void whereLockingIsForbiddenItRunsAndSaysSo() throws Exception {
        List<String> lines = run("no-locking");

        assertThat(lines).contains("step: found", "pages: swappable, not dumped", "child: nothing");
        assertThat(VaultCheck.protectionIn(lines).toString()).contains("not locked, so raise RLIMIT_MEMLOCK");
    }

    @Test
    void itClaimsProtectionKeysOnlyIfAReadFaults() {
        assertThat(VaultCheck.protectionIn(guarded).has(Safeguard.KEYED))
                .isEqualTo(guarded.contains("older thread: key fault"));
    }

    private static List<String> run(String mode) throws Exception {
        Programs.Result result = Programs.run(directory, List.of(program.toString(), mode));
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out().lines().toList();
    }
}
