package dev.sporf.internal.machine.root;

import dev.sporf.internal.protocol.quote.Role;
import org.jspecify.annotations.Nullable;

/**
 * Where the attestation keys come from. A cloud that certifies such keys stores their templates in NV memory, or leaves
 * a key at a persistent handle.
 *
 * @param web the NV index of the web key's template, that key's handle, or null for Sporf's own template
 * @param time the same for the time key. If it is null, a persistent web key serves both roles: a cloud certifies only
 *     the one, and the label in a quote keeps the roles apart
 */
public record KeyTemplates(@Nullable Integer web, @Nullable Integer time) {
    public static final KeyTemplates OWN = new KeyTemplates(null, null);

    @Nullable
    Integer index(Role role) {
        return role == Role.WEB || sharesKey() ? web : time;
    }

    boolean sharesKey() {
        return web != null && TpmKey.isPersistent(web) && (time == null || time.equals(web));
    }
}
