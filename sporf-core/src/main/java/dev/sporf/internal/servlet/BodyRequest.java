package dev.sporf.internal.servlet;

import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a body that has a {@code Content-Digest} from the bytes that were hashed. A container does not show the bytes
 * of a form that it parses, so such a form is parsed here.
 */
abstract class BodyRequest extends HttpServletRequestWrapper {
    private final LazyBody lazyBody;

    BodyRequest(HttpServletRequest request, LazyBody lazyBody) {
        super(request);
        this.lazyBody = lazyBody;
    }

    final LazyBody lazyBody() {
        return lazyBody;
    }

    /** Reads the body to its end, and throws unless it is the one that the client vouched for. */
    final void checkBody() throws IOException {
        RequestBody body = lazyBody.get();
        if (body != null) {
            body.check();
        }
    }

    final void closeBody() {
        lazyBody.close();
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        RequestBody body = lazyBody.get();
        return body == null ? super.getInputStream() : body.stream(this);
    }

    @Override
    public BufferedReader getReader() throws IOException {
        RequestBody body = lazyBody.get();
        return body == null ? super.getReader() : body.reader(this);
    }

    @Override
    public Collection<Part> getParts() throws IOException, ServletException {
        RequestBody body = lazyBody.get();
        return body == null || !body.isMultipart() ? super.getParts() : body.parts();
    }

    @Override
    public @Nullable Part getPart(String name) throws IOException, ServletException {
        return getParts().stream()
                .filter(part -> name.equals(part.getName()))
                .findFirst()
                .orElse(null);
    }

    @Override
    public @Nullable String getParameter(String name) {
        List<String> posted = form().get(name);
        String queried = super.getParameter(name);
        return queried != null || posted == null ? queried : posted.get(0);
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        List<String> posted = form().get(name);
        String[] queried = super.getParameterValues(name);
        return posted == null ? queried : join(queried, posted);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return form().isEmpty()
                ? super.getParameterNames()
                : Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        Map<String, List<String>> form = form();
        if (form.isEmpty()) {
            return super.getParameterMap();
        }
        Map<String, String[]> all = new LinkedHashMap<>(super.getParameterMap());
        form.forEach((name, posted) -> all.put(name, join(all.get(name), posted)));
        return Collections.unmodifiableMap(all);
    }

    // Called before the container is asked for parameters, or it would read the body first.
    private Map<String, List<String>> form() {
        RequestBody body = lazyBody.get();
        return body == null ? Map.of() : body.form();
    }

    private static String[] join(String @Nullable [] queried, List<String> posted) {
        Stream<String> first = queried == null ? Stream.empty() : Arrays.stream(queried);
        return Stream.concat(first, posted.stream()).toArray(String[]::new);
    }
}
