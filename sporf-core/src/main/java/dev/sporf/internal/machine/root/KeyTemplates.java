package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.Role;
import org.jspecify.annotations.Nullable;

/**
 * Where the attestation keys' templates are. A cloud that certifies such keys stores their templates in NV memory.
 *
 * @param web the NV index of the web key's template, or null for Sporf's own
 * @param time the same for the time key
 */
public record KeyTemplates(@Nullable Integer web, @Nullable Integer time) {
    public static final KeyTemplates OWN = new KeyTemplates(null, null);

    @Nullable
    Integer index(Role role) {
        return role == Role.WEB ? web : time;
    }
}
