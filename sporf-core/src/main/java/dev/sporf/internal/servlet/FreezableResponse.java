package dev.sporf.internal.servlet;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ignores changes to the status and headers while they are frozen, as a container does once it has committed. */
abstract class FreezableResponse extends HttpServletResponseWrapper {
    private long statedLength = -1;

    FreezableResponse(HttpServletResponse response) {
        super(response);
    }

    abstract boolean isFrozen();

    /** Whether the caller has been included, and so has no say. Tomcat ignores it only beneath this wrapper. */
    abstract boolean isIncluded();

    /** The {@code Content-Length} that the handler set, or -1. Not every container gives it back. */
    final long statedLength() {
        return statedLength;
    }

    @Override
    public void reset() {
        super.reset();
        statedLength = -1;
    }

    @Override
    public void resetBuffer() {
        super.resetBuffer();
        statedLength = -1; // It was the length of the body that has gone.
    }

    @Override
    public void setStatus(int status) {
        if (!isFrozen()) {
            super.setStatus(status);
        }
    }

    @Override
    public void setHeader(String name, @Nullable String value) {
        if (!isFrozen()) {
            noteHeader(name, value);
            super.setHeader(name, value);
        }
    }

    @Override
    public void addHeader(String name, @Nullable String value) {
        if (!isFrozen()) {
            noteHeader(name, value);
            super.addHeader(name, value);
        }
    }

    @Override
    public void setIntHeader(String name, int value) {
        setHeader(name, Integer.toString(value));
    }

    @Override
    public void addIntHeader(String name, int value) {
        addHeader(name, Integer.toString(value));
    }

    @Override
    public void setDateHeader(String name, long date) {
        if (!isFrozen()) {
            super.setDateHeader(name, date);
        }
    }

    @Override
    public void addDateHeader(String name, long date) {
        if (!isFrozen()) {
            super.addDateHeader(name, date);
        }
    }

    @Override
    public void addCookie(Cookie cookie) {
        if (!isFrozen()) {
            super.addCookie(cookie);
        }
    }

    @Override
    public void setContentLength(int length) {
        setContentLengthLong(length);
    }

    @Override
    public void setContentLengthLong(long length) {
        if (!isFrozen() && !isIncluded()) {
            statedLength = length;
            super.setContentLengthLong(length);
        }
    }

    @Override
    public void setContentType(@Nullable String type) {
        if (!isFrozen()) {
            super.setContentType(type);
        }
    }

    @Override
    public void setCharacterEncoding(@Nullable String encoding) {
        if (!isFrozen()) {
            super.setCharacterEncoding(encoding);
        }
    }

    @Override
    public void setCharacterEncoding(@Nullable Charset encoding) {
        setCharacterEncoding(encoding == null ? null : encoding.name());
    }

    @Override
    public void setLocale(Locale locale) {
        if (!isFrozen()) {
            super.setLocale(locale);
        }
    }

    @Override
    public void setTrailerFields(Supplier<Map<String, String>> supplier) {
        if (isFrozen()) {
            throw new IllegalStateException("The response has already been committed");
        }
        super.setTrailerFields(supplier);
    }

    private void noteHeader(String name, @Nullable String value) {
        if ("Content-Length".equalsIgnoreCase(name) && !isIncluded()) {
            try {
                statedLength = value == null ? -1 : Long.parseLong(value.strip());
            } catch (NumberFormatException e) {
                statedLength = -1;
            }
        }
    }
}
