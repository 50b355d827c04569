package dev.sporf.verifier;

import dev.sporf.verifier.internal.appraisal.LogClaim;
import dev.sporf.verifier.internal.appraisal.ReplayedLog;
import dev.sporf.verifier.internal.fetch.FetchException;

/** Where the logs that an attestation counts come from: a receipt, or a server. */
interface LogSource {
    /** The log replayed as far as the claim's count, or as far as it goes. The caller compares it with the claim. */
    ReplayedLog replay(LogClaim claim) throws FetchException;
}
