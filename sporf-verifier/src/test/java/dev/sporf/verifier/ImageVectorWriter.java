package dev.sporf.verifier;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.log.LogEntry;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.Json;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import dev.sporf.testing.TestBoot;
import dev.sporf.testing.TestData;
import dev.sporf.verifier.internal.policy.ListedImage;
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

/** Writes the vectors for images. Their PCRs are those of real boots, and the policy's were predicted from files. */
final class ImageVectorWriter {
    private static final String SEALED = "sealed";
    private static final String NO_IMAGE = "pcr-not-allowed";
    private static final String NOT_ALLOWED = "measurement-not-allowed";
    private static final String MISSING = "measurement-missing";
    private static final String JAR = "/opt/shop.jar";

    private final Path out;
    private final Host clock = new Host();
    private final JsonValue captured = TestData.json(TestData.shared("hosts/captured/uki-verity/MANIFEST.json"));
    private final List<JsonObject> machines = new ArrayList<>(List.of(Site.machine("clock", "time", clock, "any")));
    private final JsonObject expected = new JsonObject();

    private ImageVectorWriter(Path out) {
        this.out = out;
    }

    /** Takes the folder to write to. */
    public static void main(String[] args) throws IOException {
        new ImageVectorWriter(Path.of(args[0])).write();
    }

    private void write() throws IOException {
        Files.createDirectories(out.resolve("receipts"));
        writeBoots();
        writeLogs();

        JsonObject one = release("1.0", "plain", "1.0");
        JsonObject signed = release("1.1", "secureboot", "1.1");
        JsonObject noImage = files(new JsonObject().put("name", "0.9"), "0.9");
        JsonObject bare = new JsonObject().put("name", "bare").put("image", image("plain"));
        List<Hash> usual = List.of(ListedImage.USUAL_PREFIX);
        JsonObject baselines = new JsonObject()
                .put("any", Map.of())
                .put("images", baseline(usual, noImage, one, signed, release("2.0", "smbios254", "2.0")))
                .put("dropped", baseline(usual, noImage))
                .put("no-platform", baseline(List.of(), one))
                .put("other-prefix", baseline(List.of(Hash.ZERO), one))
                .put(
                        "twins",
                        baseline(usual, one, release("1.0-again", "plain", "1.0"), release("other", "plain", "1.1")))
                .put("bare", baseline(usual, noImage, bare, signed));
        JsonObject policy =
                new JsonObject().put("version", 2).put("machines", machines).put("baselines", baselines);
        Files.write(out.resolve("policy.json"), PolicyWriter.write(PolicyReader.read(policy.toString())));
        Files.write(out.resolve("expected.json"), Json.writeIndented(expected));
    }

    private void writeBoots() throws IOException {
        add("plain", SEALED, "images", "plain", "1.0", host -> {});
        add("secure-boot", SEALED, "images", "secureboot", "1.1", host -> {});
        add("command-line-from-a-boot-entry", NO_IMAGE, "images", "override", "1.0", host -> {});
        add("argument-from-smbios", NO_IMAGE, "images", "smbios254", "2.0", host -> {});
        for (int pcr : BootLog.SOFTWARE_PCRS) {
            add("other-pcr-" + pcr, NO_IMAGE, host -> extend(host, pcr, "other"));
        }
        add("pcr-not-quoted", NO_IMAGE, host -> host.pcrs.remove(12));
        Hash sections = TestBoot.of("captured/uki-verity/smbios254").pcr(11);
        add("pcrs-of-two-images", NO_IMAGE, host -> host.pcrs.put(11, sections));
        add("phases", SEALED, host -> List.of("sysinit", "ready").forEach(phase -> extend(host, 11, phase)));
        add("phase-in-another-pcr", NO_IMAGE, host -> extend(host, 12, "ready"));
        add("last-image-dropped", NO_IMAGE, "dropped", "plain", "0.9", host -> {});
        add("no-platform", NO_IMAGE, "no-platform", "plain", "1.0", host -> {});
        add("other-prefix", NO_IMAGE, "other-prefix", "plain", "1.0", host -> {});
    }

    private void writeLogs() throws IOException {
        add("application-of-another-image", NOT_ALLOWED, "images", "plain", "1.1", host -> {});
        add("application-without-an-image", NOT_ALLOWED, "images", "plain", "0.9", host -> {});
        add("file-of-another-image", NOT_ALLOWED, host -> host.ima.add(Host.entry("/lib/1.1.so")));
        add("file-that-the-baseline-allows", SEALED, host -> host.ima.add(Host.entry("/lib/2.0.so")));
        add("no-application", MISSING, host -> host.application.set(0, Host.entry("agent/apm.jar")));
        add("aggregate-of-other-pcrs", NOT_ALLOWED, host -> extend(host, 5, "other"));
        add("newer-twin", SEALED, "twins", "plain", "1.0", host -> {});
        add("image-without-an-application", SEALED, "bare", "plain", "0.9", host -> {});
        add("bare-image-with-another-images-application", NOT_ALLOWED, "bare", "plain", "1.1", host -> {});
    }

    private void add(String name, String outcome, Consumer<Host> change) throws IOException {
        add(name, outcome, "images", "plain", "1.0", change);
    }

    private void add(String name, String outcome, String baseline, String boot, String build, Consumer<Host> change)
            throws IOException {
        ReceiptBuilder receipt = new ReceiptBuilder();
        Host web = receipt.site.web;
        web.ima.set(0, LogEntry.of(JAR, Host.hash(build)));
        web.application.set(0, LogEntry.of("shop.jar", Host.hash(build)));
        BootVectorWriter.boot(web, TestBoot.of("captured/uki-verity/" + boot));
        web.boot = Optional.empty();
        change.accept(web);
        receipt.site.clock.key = clock.key;
        machines.add(Site.machine(name, "web", web, baseline));
        Files.writeString(out.resolve("receipts/" + name + ".json"), receipt.build() + "\n");
        expected.put(name, outcome);
    }

    private static JsonObject baseline(List<Hash> prefixes, JsonObject... releases) {
        return new JsonObject()
                .put("imagePrefixes", prefixes)
                .put("quotedAggregate", true)
                .put("ima", Site.allowing("/lib/2.0.so").put("required", List.of(JAR)))
                .put("application", Site.allowing("agent/apm.jar"))
                .put("releases", List.of(releases));
    }

    private JsonObject release(String name, String boot, String build) {
        return files(new JsonObject().put("name", name).put("image", image(boot)), build);
    }

    private static JsonObject files(JsonObject release, String build) {
        List<String> jar = List.of("sha256:" + Host.hash(build));
        String library = "/lib/" + build + ".so";
        return release.put("application", Map.of("shop.jar", jar))
                .put("ima", Map.of(JAR, jar, library, List.of("sha256:" + Host.hash(library))));
    }

    private JsonObject image(String boot) {
        JsonValue predicted = captured.get("boots").get(boot).get("predicted");
        JsonObject pcrs = new JsonObject();
        for (int pcr : ListedImage.PCRS) {
            pcrs.put(
                    String.valueOf(pcr),
                    List.of(predicted.find("pcr" + pcr).map(JsonValue::text).orElse(Hash.ZERO.hex())));
        }
        return new JsonObject()
                .put("uki", predicted.get("uki_authenticode").text())
                .put("kernel", predicted.get("kernel_authenticode").text())
                .put("pcrs", pcrs);
    }

    private static void extend(Host host, int pcr, String word) {
        host.pcrs.put(pcr, BootLog.extend(host.pcrs.get(pcr), Host.hash(word)));
    }
}
