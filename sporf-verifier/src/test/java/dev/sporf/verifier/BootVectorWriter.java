package dev.sporf.verifier;

import static dev.sporf.testing.TestBoot.PLAIN;
import static dev.sporf.testing.TestBoot.command;
import static dev.sporf.testing.TestBoot.event;
import static dev.sporf.testing.TestBoot.file;
import static dev.sporf.testing.TestBoot.program;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.machine.measurement.BootLogFile;
import dev.sporf.internal.protocol.boot.BootEvent;
import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.Sha256;
import dev.sporf.testing.TestBoot;
import dev.sporf.verifier.internal.boot.LoggedBoot;
import dev.sporf.verifier.internal.policy.AllowedBoot;
import dev.sporf.verifier.internal.policy.Baseline;
import dev.sporf.verifier.internal.policy.BootBaseline;
import dev.sporf.verifier.internal.policy.PolicyDocument;
import dev.sporf.verifier.internal.policy.PolicyReader;
import dev.sporf.verifier.internal.policy.PolicyWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Writes the vectors for boots: what may change between two, and what the root user could try. */
final class BootVectorWriter {
    private static final String SEALED = "sealed";
    private static final String REFUSED = "pcr-not-allowed";
    private static final String MISMATCH = "log-mismatch";
    private static final String NOT_ITS_AGGREGATE = "measurement-not-allowed";
    private static final TestBoot NEWER = PLAIN.withKernel("6.2", "newer kernel", "newer initrd");
    private static final BootEvent HOSTILE = file("/boot/grub/grubenv", "hostile kernel");

    private final Path out;
    private final Site site = new Site();
    private final List<JsonObject> machines = new ArrayList<>();
    private final JsonObject expected = new JsonObject();

    private BootVectorWriter(Path out) {
        this.out = out;
    }

    /** Takes the folder to write to. */
    public static void main(String[] args) throws IOException {
        new BootVectorWriter(Path.of(args[0])).write();
    }

    private void write() throws IOException {
        Files.createDirectories(out.resolve("receipts"));
        writeOrdinaryChanges();
        writeOtherSoftware();
        writeForgeries();
        writeScripts();
        writeLogs();
        writeAggregates();

        JsonObject logs = new JsonObject().put("ima", site.imaBaseline);
        PolicyDocument policy = PolicyReader.read(new JsonObject()
                .put("version", 1)
                .put("machines", machines)
                .put("baselines", Map.of("events", logs, "exact", logs, "pins", logs, "listed", logs, "any", Map.of()))
                .toString());
        Baseline ima = policy.baselines().get("events");
        AllowedBoot plain = LoggedBoot.of(served(PLAIN));
        AllowedBoot exact = new AllowedBoot("exact", false, plain.events(), Optional.empty());
        policy = policy.withBaseline(
                        "events", ima.withBoot(new BootBaseline(List.of(plain, LoggedBoot.of(served(NEWER))), true)))
                .withBaseline("exact", ima.withBoot(new BootBaseline(List.of(exact), true)))
                .withBaseline("pins", ima.withBoot(BootBaseline.EMPTY.withQuotedAggregate()));
        Files.write(out.resolve("policy.json"), PolicyWriter.write(policy));
        Files.write(out.resolve("expected.json"), Json.writeIndented(expected));
    }

    private void writeOrdinaryChanges() throws IOException {
        add("enrolled", SEALED, served(PLAIN));
        add("second-boot", SEALED, served(NEWER));
        add("grown-disk-and-environment", SEALED, served(PLAIN.withDisk("1 TB").withEnvironment("recordfail=1\n")));
        add("other-firmware", SEALED, without("Calling EFI"));
        add("more-harmless-commands", SEALED, before("load_env", command("set timeout=30"), command("font=unicode")));
        add("systemd-afterwards", SEALED, "events", served(PLAIN), host -> {
            List.of(0, 4, 7, 9, 12).forEach(pcr -> extend(host, pcr, "os-separator"));
            List.of("sysinit", "ready").forEach(phase -> extend(host, 11, phase));
        });
    }

    private void writeOtherSoftware() throws IOException {
        add("other-kernel", REFUSED, served(PLAIN.withKernel("6.1", "other", "initrd")));
        add("initrd-of-the-other-boot", REFUSED, served(PLAIN.withKernel("6.1", "kernel", "newer initrd")));
        add("other-root", REFUSED, served(PLAIN.withOptions("root=UUID=9999 ro")));
        add("no-initrd", REFUSED, without("/boot/initrd"));
        add("program-before-the-loader", REFUSED, before("\\EFI", program("other", "\\other.efi")));
        add("add-on", REFUSED, before("load_env", event(12, "init=/bin/sh", "init=/bin/sh")));
        BootEvent secure = event(7, "", "");
        add("secure-boot", REFUSED, before("Calling", new BootEvent(7, 1, BootLog.SECURE_BOOT_ON, secure.data())));
        add(
                "secure-boot-appended",
                SEALED,
                before("load_env", new BootEvent(7, 1, BootLog.SECURE_BOOT_ON, secure.data())));
        add(
                "harmless-command-without-grub",
                REFUSED,
                "exact",
                changed(events ->
                        events.removeIf(described("/boot/grub/grub.cfg").or(described("grub_cmd: gptpriority")))),
                host -> {});
    }

    private void writeForgeries() throws IOException {
        byte[] environment = PLAIN.environmentBlock().getBytes(UTF_8);
        String binary = PLAIN.environmentBlock() + "\0";
        BootEvent poke = command("write_dword 0x1000 0");
        add("kernel-named-grubenv", REFUSED, before("/boot/vmlinuz", HOSTILE));
        add("kernel-described-as-an-environment", REFUSED, before("/boot/vmlinuz", HOSTILE.withData(environment)));
        add(
                "binary-behind-the-header",
                REFUSED,
                before("/boot/vmlinuz", file("", binary).withData(binary.getBytes(UTF_8))));
        add(
                "text-without-the-header",
                REFUSED,
                before("/boot/vmlinuz", file("", "070701").withData("070701".getBytes(UTF_8))));
        add(
                "environment-as-the-initrd",
                REFUSED,
                before("/boot/initrd", file("", PLAIN.environmentBlock()).withData(environment)));
        add("command-that-writes-memory", REFUSED, before("load_env", poke));
        add(
                "command-described-as-harmless",
                REFUSED,
                before("load_env", poke.withData(command("true").data().toArray())));
        add("serial-at-an-address", REFUSED, before("load_env", command("serial --port=0xcf8")));
        add("harmless-command-after-the-kernel", REFUSED, before("initrd", command("[ -s /boot/initrd.img-6.1 ]")));
        add("listed-command-as-a-file", REFUSED, before("load_env", file("", "gptpriority hd0 2 prioA")));
        add("expected-rest-appended", REFUSED, before("linux", command("linux /other"), file("/other", "other")));
    }

    /** Debian's menu runs any custom.cfg, and Red Hat's pastes variables into its entries. */
    private void writeScripts() throws IOException {
        String usual = "saved_entry=Debian (6.1)>gnulinux-6.1\nkernelopts=root=/dev/mapper/a-b ro console=ttyS0,9600\n";
        add("environment-with-options", SEALED, withEnvironment(usual));
        add("environment-that-is-a-script", REFUSED, withEnvironment("for lang in x\ndo true\ndone\n"));
        add("environment-with-a-script-in-a-value", REFUSED, withEnvironment("a=1; for lang in x; do true; done\n"));
        add("environment-with-a-carriage-return", REFUSED, withEnvironment("a=1\rb=2\n"));
        add("environment-from-a-named-file", SEALED, before("load_env", command("load_env -f (hd0,1)/grubenv a b")));
        add("environment-that-is-not-measured", REFUSED, before("load_env", command("load_env -f /a --skip-sig")));
    }

    private void writeLogs() throws IOException {
        add("no-log", MISMATCH, "events", served(PLAIN), host -> host.boot = Optional.empty());
        add("hidden-event", MISMATCH, "events", before("/boot/vmlinuz", HOSTILE), host -> {
            host.boot = Optional.of(served(PLAIN).toEntry());
            host.ima.remove(0);
        });
        add("hidden-secure-boot", MISMATCH, "events", served(PLAIN), host -> extend(host, 7, "other"));
        add("unknown-word-afterwards", MISMATCH, "events", served(PLAIN), host -> extend(host, 11, "other"));
        add("pcr-not-quoted", MISMATCH, "events", served(PLAIN), host -> host.pcrs.remove(12));
        add(
                "entry-without-a-log",
                "malformed",
                "events",
                served(PLAIN),
                host -> host.boot = Optional.of(Host.entry("boot")));
    }

    private void writeAggregates() throws IOException {
        LogEntry truncated = aggregate(without("/boot/initrd"), 10);
        add(
                "initrd-appended-by-a-program",
                NOT_ITS_AGGREGATE,
                "events",
                served(PLAIN),
                host -> host.ima.set(0, truncated));
        add(
                "aggregate-that-is-not-first",
                NOT_ITS_AGGREGATE,
                "events",
                served(PLAIN),
                host -> host.ima.add(host.ima.remove(0)));
        add(
                "aggregate-of-an-old-kernel",
                SEALED,
                "events",
                served(PLAIN),
                host -> host.ima.set(0, aggregate(served(PLAIN), 8)));
        add("aggregate-without-a-log", SEALED, "pins", served(PLAIN), host -> host.boot = Optional.empty());
        add("aggregate-of-other-pcrs", NOT_ITS_AGGREGATE, "pins", served(PLAIN), host -> extend(host, 5, "other"));
        add("aggregate-that-must-be-listed", NOT_ITS_AGGREGATE, "listed", served(PLAIN), host -> {});
    }

    private void add(String name, String outcome, BootLog log) throws IOException {
        add(name, outcome, "events", log, host -> {});
    }

    private void add(String name, String outcome, String baseline, BootLog log, Consumer<Host> change)
            throws IOException {
        ReceiptBuilder receipt = new ReceiptBuilder();
        boot(receipt.site.web, log);
        change.accept(receipt.site.web);
        receipt.site.clock.key = site.clock.key;
        if (machines.isEmpty()) {
            machines.add(Site.machine("clock", "time", site.clock, "any"));
        }
        machines.add(Site.machine(name, "web", receipt.site.web, baseline));
        Files.writeString(out.resolve("receipts/" + name + ".json"), receipt.build() + "\n");
        expected.put(name, outcome);
    }

    /** Puts a host in the state after this boot. */
    static void boot(Host host, BootLog log) {
        host.pcrs.putAll(TestBoot.pcrs(log));
        host.boot = Optional.of(log.toEntry());
        host.ima.add(0, aggregate(log, 10));
    }

    private static LogEntry aggregate(BootLog log, int pcrs) {
        return LogEntry.of("boot_aggregate", TestBoot.aggregate(log, pcrs));
    }

    private static void extend(Host host, int pcr, String word) {
        host.pcrs.put(
                pcr,
                Sha256.of(
                        host.pcrs.getOrDefault(pcr, Hash.ZERO).bytes(),
                        Host.hash(word).bytes()));
    }

    private static BootLog served(TestBoot boot) {
        return BootLogFile.toServe(boot.log());
    }

    /** With one more environment block, which the host shows whatever it holds. */
    private static BootLog withEnvironment(String lines) {
        String block = PLAIN.withEnvironment(lines).environmentBlock();
        return before("load_env", file("", block).withData(block.getBytes(UTF_8)));
    }

    private static BootLog without(String start) {
        return changed(events -> events.removeIf(described(start)));
    }

    /** With more events before the first whose description or command starts so. */
    private static BootLog before(String start, BootEvent... more) {
        return changed(events -> {
            BootEvent first = events.stream()
                    .filter(described(start).or(described("grub_cmd: " + start)))
                    .findFirst()
                    .orElseThrow();
            events.addAll(events.indexOf(first), List.of(more));
        });
    }

    private static Predicate<BootEvent> described(String start) {
        return event -> event.description().startsWith(start);
    }

    private static BootLog changed(Consumer<List<BootEvent>> change) {
        List<BootEvent> events = new ArrayList<>(served(PLAIN).events());
        change.accept(events);
        return new BootLog(0, events);
    }
}
