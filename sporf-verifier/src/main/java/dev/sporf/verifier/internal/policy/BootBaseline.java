package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.boot.BootLog;
import dev.sporf.internal.protocol.boot.Grub;
import dev.sporf.internal.protocol.wire.Hash;
import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.internal.protocol.wire.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a baseline says of a boot, beside its pinned PCRs.
 *
 * @param boots oldest first, each with a name of its own; if there are none, the boot log is not appraised
 * @param quotedAggregate whether the kernel's list may begin with any {@code boot_aggregate} that sums up this boot
 * @param imagePrefixes what PCR 4 may hold before an image. If present, a machine must have booted a release's image,
 *     even when no release is left
 */
public record BootBaseline(List<AllowedBoot> boots, boolean quotedAggregate, Optional<List<Hash>> imagePrefixes) {
    public static final BootBaseline EMPTY = new BootBaseline(List.of(), false);

    public BootBaseline {
        boots = List.copyOf(boots);
        imagePrefixes =
                imagePrefixes.map(prefixes -> prefixes.stream().distinct().toList());
    }

    /** Of a baseline without images. */
    public BootBaseline(List<AllowedBoot> boots, boolean quotedAggregate) {
        this(boots, quotedAggregate, Optional.empty());
    }

    public BootBaseline withBoots(List<AllowedBoot> changed) {
        return new BootBaseline(changed, quotedAggregate, imagePrefixes);
    }

    /** This baseline, demanding an image, with more prefixes beside its own. */
    public BootBaseline plusPrefixes(List<Hash> more) {
        List<Hash> all = new ArrayList<>(imagePrefixes.orElse(List.of()));
        all.addAll(more);
        return new BootBaseline(boots, quotedAggregate, Optional.of(all));
    }

    /** With one more boot, unless it is there already. Its name gets a number if it is taken. */
    public BootBaseline plus(AllowedBoot boot) {
        if (boots.stream().anyMatch(known -> known.equals(boot.named(known.name())))) {
            return this;
        }
        String name = boot.name();
        for (int suffix = 2; find(name).isPresent(); suffix++) {
            name = boot.name() + "-" + suffix;
        }
        List<AllowedBoot> more = new ArrayList<>(boots);
        more.add(boot.named(name));
        return withBoots(more);
    }

    public BootBaseline plus(BootBaseline other) {
        BootBaseline union = other.quotedAggregate ? withQuotedAggregate() : this;
        for (AllowedBoot boot : other.boots) {
            union = union.plus(boot);
        }
        return other.imagePrefixes.map(union::plusPrefixes).orElse(union);
    }

    public BootBaseline withQuotedAggregate() {
        return new BootBaseline(boots, true, imagePrefixes);
    }

    public Optional<AllowedBoot> find(String name) {
        return boots.stream().filter(boot -> boot.name().equals(name)).findFirst();
    }

    static BootBaseline read(JsonValue baseline) {
        List<AllowedBoot> boots = new ArrayList<>();
        baseline.find("boots").ifPresent(array -> {
            for (JsonValue item : array.items()) {
                AllowedBoot boot = readBoot(item);
                if (boots.stream().anyMatch(other -> other.name().equals(boot.name()))) {
                    throw item.get("name").malformed("another boot has this name");
                }
                boots.add(boot);
            }
            if (boots.isEmpty()) {
                throw array.malformed("expected a boot; leave the field out to appraise none");
            }
        });
        return new BootBaseline(
                boots,
                baseline.find("quotedAggregate").map(JsonValue::bool).orElse(false),
                baseline.find("imagePrefixes")
                        .map(array -> array.list(item -> item.text(BaselineReader::parsePcrValue))));
    }

    void writeTo(JsonObject baseline) {
        baseline.putIfPresent("imagePrefixes", imagePrefixes.orElse(null));
        if (quotedAggregate) {
            baseline.put("quotedAggregate", true);
        }
        if (!boots.isEmpty()) {
            baseline.put("boots", boots.stream().map(BootBaseline::toJson).toList());
        }
    }

    private static AllowedBoot readBoot(JsonValue json) {
        Spelling.refuseUnknownFields(json, "name", "secureBoot", "grub", "events");
        return new AllowedBoot(
                json.get("name").text(),
                json.get("secureBoot").bool(),
                readEvents(json.get("events"), BootLog.SOFTWARE_PCRS),
                json.find("grub").map(array -> readEvents(array, List.of(Grub.COMMAND_PCR, Grub.FILE_PCR))));
    }

    private static List<AllowedBoot.Event> readEvents(JsonValue array, List<Integer> pcrs) {
        return array.list(json -> {
            Spelling.refuseUnknownFields(json, "pcr", "digest", "description");
            long pcr = json.get("pcr").number();
            if (pcrs.stream().noneMatch(index -> index == pcr)) {
                throw json.get("pcr").malformed("expected one of " + pcrs);
            }
            return new AllowedBoot.Event(
                    (int) pcr,
                    json.get("digest").text(BaselineReader::parsePcrValue),
                    json.find("description").map(JsonValue::text).orElse(""));
        });
    }

    private static JsonObject toJson(AllowedBoot boot) {
        return new JsonObject()
                .put("name", boot.name())
                .put("secureBoot", boot.secureBoot())
                .putIfPresent("grub", boot.grub().map(BootBaseline::toJson).orElse(null))
                .put("events", toJson(boot.events()));
    }

    private static List<JsonObject> toJson(List<AllowedBoot.Event> events) {
        return events.stream()
                .map(event -> new JsonObject()
                        .put("pcr", event.pcr())
                        .put("description", event.description())
                        .put("digest", event.digest()))
                .toList();
    }
}
