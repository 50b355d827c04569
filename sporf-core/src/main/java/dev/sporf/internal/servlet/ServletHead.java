package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sporf.internal.servlet.container.TomcatResponse;
import dev.sporf.internal.signing.ResponseHead;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The head of a servlet's response, as signing sees it. */
record ServletHead(HttpServletResponse response, AllowedOrigins origins) implements ResponseHead {
    @Override
    public int status() {
        return response.getStatus();
    }

    @Override
    public @Nullable String contentType() {
        // Some containers keep it apart from the other fields.
        String header = response.getHeader("Content-Type");
        String value = header == null ? response.getContentType() : header;
        return value == null ? null : value.trim();
    }

    @Override
    public void dropContentType() {
        response.setContentType(null);
    }

    @Override
    public Collection<String> names() {
        return response.getHeaderNames();
    }

    @Override
    public @Nullable String firstLine(String name) {
        return response.getHeader(name);
    }

    @Override
    public Collection<String> lines(String name) {
        return response.getHeaders(name);
    }

    @Override
    public void set(String name, String value) {
        response.setHeader(name, value);
    }

    @Override
    public void add(String name, String value) {
        response.addHeader(name, value);
    }

    @Override
    public void setOwn(String name, String value) {
        if (response.containsHeader(name)) {
            set(name, value);
        } else {
            addOwn(name, value);
        }
    }

    @Override
    public void addOwn(String name, String value) {
        if (TomcatResponse.takesBytes(response)) {
            TomcatResponse.addField(response, name, value.getBytes(US_ASCII));
        } else {
            add(name, value);
        }
    }

    @Override
    public void remove(Predicate<String> isUnwanted) {
        FieldValues.remove(response, isUnwanted);
    }

    @Override
    public void shareSignature() {
        Cors.shareWithAllowedOrigin(response, origins);
    }
}
