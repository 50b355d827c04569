package dev.sporf.samples.common;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * The samples' own settings.
 *
 * @param dataDir where the database is kept; not on the class path, which is measured
 * @param policyFile the policy that pages verify against; needed with a TPM
 * @param demoAccounts whether the profile {@code demo} has accounts whose password the sign-in form shows
 * @param release the release to run under that profile, as its panel sets it; by default, the published one
 */
@ConfigurationProperties("samples")
record SampleProperties(
        @DefaultValue("data") String dataDir,
        @Nullable String policyFile,
        @DefaultValue("true") boolean demoAccounts,
        @Nullable String release) {
    SampleProperties {
        if (release != null && !release.matches(DemoRelease.NAMES)) {
            throw new IllegalArgumentException("samples.release must be 1.0, 1.1 or the like");
        }
    }

    /** A file of this sample's own, in a directory that both samples may share. */
    Path file(Environment environment, String suffix) {
        return Path.of(dataDir, environment.getRequiredProperty("spring.application.name") + suffix)
                .toAbsolutePath();
    }
}
