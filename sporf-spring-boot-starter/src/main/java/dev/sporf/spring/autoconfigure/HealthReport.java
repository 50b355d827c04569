package dev.sporf.spring.autoconfigure;

import dev.sporf.OnFailure;
import dev.sporf.Sporf;
import dev.sporf.SporfStatus;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** What the health indicator says, in terms that both Boot lines share. */
record HealthReport(String status, Map<String, Object> details) {
    static HealthReport of(Sporf sporf) {
        return sporf.isStandingBy()
                ? new HealthReport("UP", Map.of("signing", false, "cause", "There is nothing to sign."))
                : of(sporf.status());
    }

    private static HealthReport of(SporfStatus sporf) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("signing", sporf.isSigning());
        sporf.whyNotSigning().ifPresent(cause -> details.put("cause", cause));
        if (!sporf.warnings().isEmpty()) {
            details.put("warnings", sporf.warnings());
        }
        sporf.policySequence().ifPresent(sequence -> details.put("policySequence", sequence));
        sporf.policyExpiry().ifPresent(expiry -> details.put("policyExpires", expiry.toString()));
        details.put("root", sporf.root());
        details.put("softwareRoot", sporf.isSoftwareRoot());
        sporf.epochAge().ifPresent(age -> details.put("epochAgeMillis", age.toMillis()));
        sporf.quoteTrouble().ifPresent(trouble -> details.put("quoteTrouble", trouble));
        details.put("timeServer", sporf.timeSource());
        if (!sporf.failingTimeServers().isEmpty()) {
            details.put("failingTimeServers", sporf.failingTimeServers());
        }
        sporf.timeTrouble().ifPresent(trouble -> details.put("timeTrouble", trouble));
        details.put("store", sporf.store());
        sporf.storeTrouble().ifPresent(trouble -> details.put("storeTrouble", trouble));
        details.put("keyProtection", sporf.keyProtection());
        details.put("poolEngine", sporf.engine());
        details.put("poolAvailable", sporf.poolAvailable());
        details.put("poolCapacity", sporf.poolCapacity());
        details.put("puzzleMode", sporf.puzzles().mode().name().toLowerCase(Locale.ROOT));
        if (!sporf.puzzles().asking().isEmpty()) {
            details.put("puzzleBits", sporf.puzzles().asking());
        }
        return new HealthReport(status(sporf), details);
    }

    private static String status(SporfStatus sporf) {
        if (sporf.isSigning()) {
            return "UP";
        }
        if (sporf.onFailure() == OnFailure.UNSIGNED) {
            // Requests are still served. Actuator ranks this below UP, so no load balancer drops the node.
            return "UNKNOWN";
        }
        return sporf.isStarted() ? "DOWN" : "OUT_OF_SERVICE";
    }
}
