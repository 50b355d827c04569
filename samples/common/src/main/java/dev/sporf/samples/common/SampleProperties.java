package dev.sporf.samples.common;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The samples' own settings.
 *
 * @param dataDir where the database is kept; not on the class path, which is measured
 * @param policyFile the policy that pages verify against; needed with a TPM
 * @param demoAccounts whether the profile {@code demo} has accounts whose password the sign-in form shows
 */
@ConfigurationProperties("samples")
record SampleProperties(
        @DefaultValue("data") String dataDir,
        @Nullable String policyFile,
        @DefaultValue("true") boolean demoAccounts) {}
