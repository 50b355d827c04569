package dev.sporf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.internal.paper.scheme.SchemeName;
import dev.sporf.internal.protocol.proof.KeyLeaf;
import dev.sporf.internal.settings.Kind;
import dev.sporf.internal.settings.Owner;
import dev.sporf.internal.settings.Setting;
import dev.sporf.internal.settings.Settings;
import dev.sporf.internal.settings.Values;
import dev.sporf.store.SharedStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Refuses settings that cannot work together, by name. */
final class SettingChecks {
    private static final int MAX_SOCKET_PATH_BYTES = 106;

    private SettingChecks() {}

    static void check(Values values, Optional<SharedStore> store) {
        values.check();
        if ("process".equals(values.find(Settings.ISOLATION))) {
            List<String> misplaced = changed(values, Owner.DAEMON_STRICTLY);
            if (!misplaced.isEmpty()) {
                throw new IllegalArgumentException("With " + Settings.ISOLATION.name() + "=process, " + misplaced.get(0)
                        + " is the daemon's to set. Move it to its command line");
            }
            socket(values);
        }
        for (Setting<?> ofTpm : List.of(Settings.ENROLMENT, Settings.WEB_TEMPLATE, Settings.TIME_TEMPLATE)) {
            if (!values.isDefault(ofTpm) && values.isDefault(Settings.TPM_DEVICE)) {
                throw new IllegalArgumentException(
                        ofTpm.name() + " needs a TPM: set " + Settings.TPM_DEVICE.name() + ", or leave it out");
            }
        }
        shorter(values, Settings.REFRESH, Settings.MAX_STALENESS);
        shorter(values, Settings.MIN_INTERVAL, Settings.MAX_STALENESS);
        shorter(values, Settings.MIN_INTERVAL, Settings.KEY_LIFETIME);
        if (!values.isDefault(Settings.SCHEME)) {
            paperScheme(values.get(Settings.SCHEME), values.get(Settings.PRECOMPUTE), store);
        }
    }

    /** The names of an owner's settings that do not have their defaults. */
    static List<String> changed(Values values, Owner owner) {
        return Settings.all().stream()
                .filter(setting -> setting.owner() == owner && !values.isDefault(setting))
                .map(Setting::name)
                .toList();
    }

    static void socket(Values values) {
        int length = values.get(Settings.DAEMON_SOCKET).toString().getBytes(UTF_8).length;
        Kind.checkRange("The length of " + Settings.DAEMON_SOCKET.name(), length, 1, MAX_SOCKET_PATH_BYTES);
    }

    static void shorter(Values values, Setting<Duration> one, Setting<Duration> other) {
        if (values.get(one).compareTo(values.get(other)) >= 0) {
            String rule = "must be shorter than " + other.name() + ", which is " + Kind.show(values.get(other));
            throw Kind.refuse(one.name(), Kind.show(values.get(one)), rule);
        }
    }

    private static void paperScheme(String scheme, boolean precompute, Optional<SharedStore> store) {
        if (SchemeName.parse(scheme).isEmpty()) {
            List<SchemeName> secure = SchemeName.all().stream()
                    .filter(name -> !name.isPaperProfile())
                    .toList();
            String rule =
                    "must be " + KeyLeaf.ECDSA_P256 + " or one of " + secure + ", with -1024 for the paper's profile";
            throw Kind.refuse(Settings.SCHEME.name(), scheme, rule);
        }
        if (!precompute) {
            String rule = "the keys of " + scheme + " must be quoted before they sign, and so made ahead";
            throw Kind.refuse(Settings.PRECOMPUTE.name(), false, rule);
        }
        if (store.isPresent()) {
            String rule = Settings.SCHEME.name() + " " + scheme
                    + " has a key proof for each response, which only the node that" + " signed can give. Use "
                    + KeyLeaf.ECDSA_P256 + ", or sporf.store=memory with sticky routing";
            throw Kind.refuse(Settings.STORE.name(), store.get().name(), rule);
        }
    }
}
