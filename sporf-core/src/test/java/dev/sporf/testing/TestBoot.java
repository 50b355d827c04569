package dev.sporf.testing;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.wire.Bytes;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A boot through UEFI and GRUB, in the shape of a real one. A file's content is the text that stands for it. */
public record TestBoot(String disk, String environment, String version, String kernel, String initrd, String options) {
    public static final TestBoot PLAIN = new TestBoot("10 GB", "", "6.1", "kernel", "initrd", "root=UUID=1234 ro");

    /** One of the real hosts' logs that are kept beside the repository. */
    public static BootLog of(String host) {
        try {
            return BootLog.read(Files.readAllBytes(TestData.shared("hosts/" + host + "/binary_bios_measurements")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestBoot withDisk(String other) {
        return new TestBoot(other, environment, version, kernel, initrd, options);
    }

    public TestBoot withEnvironment(String lines) {
        return new TestBoot(disk, lines, version, kernel, initrd, options);
    }

    public TestBoot withKernel(String otherVersion, String otherKernel, String otherInitrd) {
        return new TestBoot(disk, environment, otherVersion, otherKernel, otherInitrd, options);
    }

    public TestBoot withOptions(String other) {
        return new TestBoot(disk, environment, version, kernel, initrd, other);
    }

    public String config() {
        return "menuentry { linux /boot/vmlinuz-" + version + " }\n";
    }

    public String environmentBlock() {
        String text = Grub.ENVIRONMENT_HEADER + environment;
        return text + "#".repeat(Grub.ENVIRONMENT_BYTES - text.length());
    }

    public BootLog log() {
        String line = "/boot/vmlinuz-" + version + " " + options;
        List<BootEvent> events = new ArrayList<>(List.of(
                event(0, "firmware", "firmware"),
                event(7, "SecureBoot off", ""),
                event(4, "Calling EFI Application from Boot Option", "Calling EFI Application from Boot Option")));
        for (int pcr = 0; pcr < 8; pcr++) {
            events.add(new BootEvent(pcr, 4, BootLog.SEPARATOR, Bytes.of(new byte[4])));
        }
        events.addAll(List.of(
                event(5, disk, "GPT of " + disk),
                program("grub", "\\EFI\\debian\\grubx64.efi"),
                file("/boot/grub/grub.cfg", config()),
                command("load_env"),
                file("/boot/grub/grubenv", environmentBlock()),
                command("[ " + (environment.isEmpty() ? "" : "1") + " = 1 ]"),
                command("serial --speed=115200"),
                command("gptpriority hd0 2 prioA"),
                command("save_env recordfail"),
                command("linux " + line),
                file("/boot/vmlinuz-" + version, kernel),
                event(8, line, "kernel_cmdline: " + line),
                command("initrd /boot/initrd.img-" + version),
                file("/boot/initrd.img-" + version, initrd)));
        return new BootLog(0, events);
    }

    /** Writes its log to a new file, for {@code sporf.boot.log}. */
    public Path writeTo(Path directory) {
        try {
            return Files.write(Files.createTempFile(directory, "boot", ".log"), log().bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** PCRs 0 to 15 after this log. */
    public static Map<Integer, Hash> pcrs(BootLog log) {
        Map<Integer, Hash> pcrs = new TreeMap<>();
        for (int index = 0; index < 16; index++) {
            pcrs.put(index, log.pcr(index));
        }
        return pcrs;
    }

    /** The hash of so many of its PCRs, with which the kernel begins its list. */
    public static Hash aggregate(BootLog log, int pcrs) {
        return Sha256.of(
                IntStream.range(0, pcrs).mapToObj(pcr -> log.pcr(pcr).bytes()).toArray(byte[][]::new));
    }

    public static BootEvent command(String text) {
        return event(Grub.COMMAND_PCR, text, "grub_cmd: " + text);
    }

    public static BootEvent file(String path, String content) {
        return event(Grub.FILE_PCR, content, path);
    }

    public static BootEvent program(String content, String path) {
        byte[] name = (path + "\0").getBytes(UTF_16LE);
        ByteBuffer data = ByteBuffer.allocate(36 + name.length).order(ByteOrder.LITTLE_ENDIAN);
        data.position(32).putChar((char) 0x0404).putChar((char) (4 + name.length));
        data.put(name);
        return new BootEvent(4, BootEvent.APPLICATION, Sha256.of(content.getBytes(UTF_8)), Bytes.of(data.array()));
    }

    public static BootEvent event(int pcr, String measured, String description) {
        Bytes data = Bytes.of((description + "\0").getBytes(UTF_8));
        return new BootEvent(pcr, BootEvent.IPL, Sha256.of(measured.getBytes(UTF_8)), data);
    }
}
