package dev.sporf.internal.protocol.wire;

/** An RFC 9457 problem document. */
public record Problem(int status, String detail) {
    public static final String MEDIA_TYPE = "application/problem+json";

    public JsonObject toJson() {
        return new JsonObject().put("title", title()).put("status", status).put("detail", detail);
    }

    // With no "type", the RFC wants the status's own phrase as the title.
    private String title() {
        return switch (status) {
            case 400 -> "Bad Request";
            case 403 -> "Forbidden";
            case 404 -> "Not Found";
            case 405 -> "Method Not Allowed";
            case 409 -> "Conflict";
            case 410 -> "Gone";
            case 413 -> "Content Too Large";
            case 414 -> "URI Too Long";
            case 421 -> "Misdirected Request";
            case 429 -> "Too Many Requests";
            case 431 -> "Request Header Fields Too Large";
            case 500 -> "Internal Server Error";
            case 502 -> "Bad Gateway";
            case 503 -> "Service Unavailable";
            default -> "Error";
        };
    }
}
