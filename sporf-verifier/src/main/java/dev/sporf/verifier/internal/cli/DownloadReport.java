package dev.sporf.verifier.internal.cli;

import dev.sporf.internal.protocol.wire.JsonObject;
import dev.sporf.verifier.AttestedFile;
import dev.sporf.verifier.MirrorFault;
import dev.sporf.verifier.Verdict;
import dev.sporf.verifier.internal.message.VerdictJson;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A download's line of JSON: the verdict's fields, then the file and what its mirrors did wrong. */
final class DownloadReport {
    private DownloadReport() {}

    static String json(Verdict verdict, @Nullable AttestedFile file, List<MirrorFault> faults) {
        return VerdictJson.read(verdict.toJson())
                .put("file", file == null ? null : json(file))
                .put("faults", faults.stream().map(DownloadReport::json).toList())
                .toString();
    }

    private static JsonObject json(AttestedFile file) {
        return new JsonObject()
                .put("contentId", file.contentId())
                .put("name", file.name())
                .put("revision", file.revision())
                .put("size", file.size())
                .put("root", file.root());
    }

    private static JsonObject json(MirrorFault fault) {
        return new JsonObject()
                .put("mirror", fault.mirror().toString())
                .put("lied", fault.lied())
                .put("detail", fault.detail());
    }
}
