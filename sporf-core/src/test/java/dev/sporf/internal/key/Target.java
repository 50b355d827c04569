package dev.sporf.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import dev.sporf.testing.TestData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A platform for which a test can compile a C program, and run it here. */
enum Target {
    HOST("cc", "gcc"),
    MUSL("musl-gcc", "musl-tools"),
    /** Under QEMU, which shows what the code does and nothing of its speed. */
    AARCH64("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu");

    static final Path MAIN = TestData.root().resolve("sporf-core/src/main/c");
    static final Path TEST = TestData.root().resolve("sporf-core/src/test/c");

    private final String compiler;
    private final String debianPackage;

    Target(String compiler, String debianPackage) {
        this.compiler = compiler;
        this.debianPackage = debianPackage;
    }

    /** As in {@code os.arch}. */
    String architecture() {
        return this == AARCH64 ? "aarch64" : System.getProperty("os.arch");
    }

    /** Compiles {@code src/test/c/NAME.c}, with further options and sources that are relative to {@link #MAIN}. */
    Path compile(Path directory, String name, String... more) throws Exception {
        Assumptions.assumeTrue(System.getProperty("os.name").equals("Linux"), "The native library is for Linux");
        Path program = directory.resolve(name + "-" + this);
        List<String> command = new ArrayList<>();
        command.add(Programs.require(compiler, debianPackage).toString());
        command.addAll(List.of("-std=c11", "-O2", "-fPIC", "-fstack-protector-strong", "-Wall", "-Wextra", "-Werror"));
        command.addAll(List.of("-pthread", "-I.", "-o", program.toString()));
        command.add(TEST.resolve(name + ".c").toString());
        command.addAll(List.of(more));
        linesOf(MAIN, command);
        return program;
    }

    /** What the program printed. It must succeed. */
    List<String> run(Path program, String... arguments) throws Exception {
        return run(List.of(), program, arguments);
    }

    List<String> run(List<String> emulatorOptions, Path program, String... arguments) throws Exception {
        List<String> command = new ArrayList<>();
        if (this == AARCH64) {
            command.add(Programs.require("qemu-aarch64", "qemu-user").toString());
            command.addAll(List.of("-L", "/usr/aarch64-linux-gnu"));
            command.addAll(emulatorOptions);
        }
        Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).forEach(command::add);
        return linesOf(program.getParent(), command);
    }

    static List<String> linesOf(Path directory, List<String> command) throws Exception {
        Programs.Result result = Programs.run(directory, command);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out().lines().toList();
    }
}
