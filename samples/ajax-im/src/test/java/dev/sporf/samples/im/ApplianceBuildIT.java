package dev.sporf.samples.im;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scripts of samples/appliance, as far as they need no kernel. */
@Tag("slow")
class ApplianceBuildIT {
    private static final String IP = "IP=10.0.2.15/24\n";

    @TempDir
    static Path image;

    @TempDir
    Path directory;

    @BeforeAll
    static void build() throws Exception {
        Appliance.requireBuildPrograms();
        shell(Appliance.SCRIPTS, "./make-root \"$1\" \"$2\"", Appliance.MESSENGER, image);
        shell(Appliance.SCRIPTS, ". ./common.sh && compile_init \"$1/init\"", image);
    }

    @Test
    void aLaterBuildElsewhereGivesTheSameRoot() throws Exception {
        Path copy = Appliance.copyScripts(directory.resolve("another place"));
        Path jar = Files.copy(Appliance.MESSENGER, directory.resolve("renamed.jar"));

        shell(copy, "chmod -R go= . .. && umask 077 && TZ=Asia/Tokyo ./make-root \"$1\" out", jar);

        assertThat(Files.mismatch(image.resolve("root.img"), copy.resolve("out/root.img")))
                .isEqualTo(-1);
        assertThat(copy.resolve("out/verity")).hasSameTextualContentAs(image.resolve("verity"));
        assertThat(image.resolve("verity")).content().matches("\\d+ \\p{XDigit}{64}\n");
    }

    @Test
    void javaIsTheOnlyProgramAndCannotCompileOrBeAttachedTo() throws Exception {
        Path root = image.resolve("root");

        assertThat(shell(root, "find . -type f -perm /7111").lines())
                .containsExactlyInAnyOrder("./opt/jre/bin/java", "./lib64/ld-linux-x86-64.so.2");
        assertThat(root.resolve("opt/app/libsporf.so")).isNotEmptyFile();
        assertThat(java("-XX:+PrintCommandLineFlags", "--list-modules").out())
                .contains("-XX:+DisableAttachMechanism", "java.sql@")
                .doesNotContain("jdk.compiler", "jdk.attach", "jdk.jdwp", "jdk.jshell");
    }

    @Test
    void aDatabaseFileCannotCallJava() throws Exception {
        String url = "jdbc:h2:file:" + directory.resolve("database");
        try (Connection database = DriverManager.getConnection(url, "sa", "sa");
                Statement sql = database.createStatement()) {
            sql.execute("create alias property for 'java.lang.System.getProperty(java.lang.String)'");
        }
        Path h2 = Path.of(DriverManager.getDriver(url)
                .getClass()
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        Programs.Result result = java(
                "-cp",
                h2.toString(),
                "org.h2.tools.Shell",
                "-url",
                url,
                "-user",
                "sa",
                "-password",
                "sa",
                "-sql",
                "select property('os.name')");

        assertThat(result.out() + result.err()).contains("Access to the class \"java.lang.System\" is denied");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JAVA_TOOL_OPTIONS=-Xmx1g                 | line 2: the name is none of
            SPRING_PROFILES_ACTIVE=demo              | line 2: the name is none of
            LD_PRELOAD=x                             | line 2: the name is none of
            MY_SECRET_A=hunter2                      | line 2: the name is none of
            SECRET_A=${hunter2}                      | line 2: SECRET_A takes
            SECRET_A=#{hunter2}                      | line 2: SECRET_A takes
            SECRET_A=hunter2;INIT=x                  | line 2: SECRET_A takes
            SECRET_A=hunter2&socketFactory=x         | line 2: SECRET_A takes
            SECRET_A=                                | line 2: SECRET_A takes
            ADDRESS_A=db/shop?socketFactory=hunter2  | line 2: ADDRESS_A takes
            ADDRESS_A=jdbc:h2:mem:hunter2            | line 2: ADDRESS_A takes
            DNS=10.0.2.256                           | line 2: DNS takes
            ENROLMENT=yes                            | line 2: ENROLMENT takes
            IP=10.0.2.16/24                          | line 2: IP is given twice
            hunter2                                  | line 2: expected NAME=value
            """)
    void anInputThatCouldChangeWhatRunsIsRefusedAndNotRepeated(String line, String message) throws Exception {
        Programs.Result result = check(IP + line);

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains(message).doesNotContain("hunter2");
    }

    @Test
    void inputsAreReadAsPeopleSaveThemAndUpToTheirLimits() throws Exception {
        assertThat(check("\uFEFF# web-1\r\n\r\n ip = 10.0.0.4/24 \r\nADDRESS_DB=db.example:5432\rSECRET_DB='a+/b=='")
                        .err())
                .isEmpty();
        assertThat(check("").err()).contains("IP is missing");
        assertThat(check(IP + "SECRET_A=" + "a".repeat(1 << 16)).err()).contains("more than 65535 bytes");
        StringBuilder many = new StringBuilder(IP);
        for (int i = 0; i < 255; i++) {
            many.append("SECRET_").append(i).append("=a\n");
        }
        assertThat(check(many.toString()).exit()).isZero();
        assertThat(check(many + "SECRET_LAST=a").err()).contains("more than 256");
    }

    @Test
    void aValueIsTakenExactlyIfItIsInItsAlphabet() throws Exception {
        for (char character = 1; character <= 160; character++) {
            String value = "a" + character + "z";
            boolean harmless = value.matches("[A-Za-z0-9+/=._~-]+");

            assertThat(check(IP + "SECRET_A=" + value).exit()).as(value).isEqualTo(harmless ? 0 : 1);
        }
    }

    @Test
    void anUpgradeKeepsTheDataAndInputsAndAMistakeChangesNothing() throws Exception {
        for (String release : List.of("old", "new")) {
            shell(
                    directory,
                    "mkdir $1 && echo $1-uki >$1/uki.efi && echo $1-root >$1/root.img && cp \"$2/init\" $1"
                            + " && DISK_SIZE=600M \"$3/make-disk\" $1",
                    release,
                    image,
                    Appliance.SCRIPTS);
        }
        Files.writeString(directory.resolve("inputs.txt"), IP + "SECRET_A=hunter2\n");
        Files.writeString(directory.resolve("bad.txt"), IP + "PATH=/data\n");
        Files.writeString(directory.resolve("other.img"), "not an appliance");
        assertThat(writeDisk("old", "disk.img", "inputs.txt").err()).isEmpty();
        String data = "\"disk.img?offset=$((586 << 20))\"";
        shell(directory, "/usr/sbin/debugfs -w -R 'write other.img kept' " + data);

        assertThat(writeDisk("new", "disk.img", "bad.txt").err()).contains("line 2");
        assertThat(writeDisk("new", "other.img").err()).contains("is not an appliance's");
        assertThat(writeDisk("new", "new/disk.img", "inputs.txt").err()).contains("is the image itself");
        assertThat(shell(directory, "! flock disk.img \"$1/write-disk\" new disk.img 2>&1", Appliance.SCRIPTS))
                .contains("is in use");
        assertThat(directory.resolve("other.img")).hasContent("not an appliance");
        assertThat(partitions()).contains("old-uki", "old-root", "hunter2");

        assertThat(writeDisk("new", "disk.img").err()).isEmpty();
        assertThat(partitions()).contains("new-uki", "new-root", "hunter2");
        assertThat(shell(directory, "/usr/sbin/debugfs -R 'cat kept' " + data)).isEqualTo("not an appliance");
    }

    @Test
    void theScriptsPassShellcheck() throws Exception {
        Programs.require("shellcheck", "shellcheck");

        shell(Appliance.SCRIPTS, "shellcheck -x build make-* run write-disk common.sh >&2");
    }

    /** The first MiB of the boot, root and inputs partitions. */
    private String partitions() throws Exception {
        return shell(
                directory, "for at in 1 65 577; do dd if=disk.img bs=1M skip=$at count=1; done | tr -cd '[:print:]'");
    }

    private Programs.Result writeDisk(String... arguments) throws Exception {
        Stream<String> script =
                Stream.of(Appliance.SCRIPTS.resolve("write-disk").toString());
        return Programs.run(
                directory, Stream.concat(script, Stream.of(arguments)).toList());
    }

    private Programs.Result check(String inputs) throws Exception {
        Files.writeString(directory.resolve("inputs.txt"), inputs);
        return Programs.run(directory, List.of(image.resolve("init").toString(), "--check", "inputs.txt"));
    }

    /** The image's own Java, with the image's options. */
    private static Programs.Result java(String... arguments) throws Exception {
        Stream<String> java = Stream.of(image.resolve("root/opt/jre/bin/java").toString(), "@java.options");
        return Programs.run(
                image.resolve("root/opt/app"),
                Stream.concat(java, Stream.of(arguments)).toList());
    }

    private static String shell(Path in, String script, Object... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Programs.Result result = Programs.run(in, command);
        assertThat(result.exit()).as(result.err()).isZero();
        return result.out();
    }
}
