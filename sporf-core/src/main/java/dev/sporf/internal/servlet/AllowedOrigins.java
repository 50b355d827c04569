package dev.sporf.internal.servlet;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The origins that the application has lately let read a signed response, and which may therefore read proofs. Learning
 * them from its answers follows its CORS rules however they are written.
 */
public final class AllowedOrigins {
    private static final int MAX_ORIGINS = 1024;

    private final Map<String, Boolean> withCredentials = new ConcurrentHashMap<>();

    void allow(String origin, boolean credentials) {
        Boolean known = withCredentials.get(origin);
        if (known == null && withCredentials.size() >= MAX_ORIGINS) {
            withCredentials.clear(); // An origin in use comes back with its next response.
        }
        if (known == null || (credentials && !known)) {
            withCredentials.put(origin, credentials);
        }
    }

    boolean allows(String origin) {
        return withCredentials.containsKey(origin) || withCredentials.containsKey("*");
    }

    boolean allowsCredentials(String origin) {
        return withCredentials.getOrDefault(origin, false);
    }
}
