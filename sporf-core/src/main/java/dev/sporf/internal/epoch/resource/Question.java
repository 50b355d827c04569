package dev.sporf.internal.epoch.resource;

import dev.sporf.internal.protocol.resource.Query;
import dev.sporf.internal.protocol.resource.Resource;

/**
 * A stranger's request for a resource.
 *
 * @param path what follows {@code /sporf/v1/}, as it came
 */
public record Question(String path, Query query, Resource resource, boolean acceptsGzip) {
    public Question(String path, String query, boolean acceptsGzip) {
        this(path, new Query(query), Resource.parse(path, new Query(query)), acceptsGzip);
    }

    /** The same question from one who may not take a place to wait, and gets 503 unless the proof is at hand. */
    public Question withoutWaiting() {
        return new Question(path, query.withoutWaiting(), resource, acceptsGzip);
    }
}
