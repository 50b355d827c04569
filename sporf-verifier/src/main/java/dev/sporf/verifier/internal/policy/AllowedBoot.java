package dev.sporf.verifier.internal.policy;

import dev.sporf.internal.protocol.wire.Hash;
import java.util.List;
import java.util.Optional;

/**
 * One way to boot, whose parts count only together.
 *
 * @param events all that the software's PCRs hold, in order, from the first event that is not free
 * @param grub present for a boot through GRUB: the files and commands that may come before those, in any order
 */
public record AllowedBoot(String name, boolean secureBoot, List<Event> events, Optional<List<Event>> grub) {
    /** The description is for people, and for predicting the next kernel's events. No verdict depends on it. */
    public record Event(int pcr, Hash digest, String description) {}

    public AllowedBoot {
        events = List.copyOf(events);
        grub = grub.map(List::copyOf);
    }

    public List<Event> events(int pcr) {
        return events.stream().filter(event -> event.pcr() == pcr).toList();
    }

    public AllowedBoot named(String other) {
        return new AllowedBoot(other, secureBoot, events, grub);
    }
}
