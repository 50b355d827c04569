package dev.sporf.internal.servlet.body;

/**
 * How large bodies may be, in bytes.
 *
 * @param maxBodySize of a signed response, and of what is read ahead of a request
 * @param maxFormSize the container's limit on a URL-encoded form, or -1
 * @param maxUploadSize the container's limit on a multipart request, or -1
 */
public record BodyLimits(long maxBodySize, long maxFormSize, long maxUploadSize) {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String MULTIPART = "multipart/";

    /** Whether every container parses a body of this media type. */
    static boolean isParsed(String mediaType) {
        return mediaType.equals(FORM) || mediaType.equals(MULTIPART + "form-data");
    }

    /** Enough for all that the container was set to take, which then applies its own limits. */
    long readAhead(String mediaType) {
        long containers = mediaType.equals(FORM) ? maxFormSize : mediaType.startsWith(MULTIPART) ? maxUploadSize : -1;
        return Math.max(maxBodySize, containers);
    }
}
