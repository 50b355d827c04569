package dev.sporf.internal.servlet;

import jakarta.servlet.http.HttpServletRequest;

/** The starter's name for {@link Routes#isForProofs}. */
public final class ProofResources {
    private ProofResources() {}

    public static boolean isFor(HttpServletRequest request) {
        return Routes.isForProofs(request);
    }
}
