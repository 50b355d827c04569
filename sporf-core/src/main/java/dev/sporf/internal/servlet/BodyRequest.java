package dev.sporf.internal.servlet;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves a body that has a {@code Content-Digest} from the bytes that were hashed. A container does not show the bytes
 * of a form that it parses, so such a form is parsed here.
 */
abstract class BodyRequest extends HttpServletRequestWrapper {
    private final LazyBody lazyBody;
    private @Nullable Map<String, String[]> ownQuery;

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
        RequestBody body = formBody();
        if (body == null) {
            return super.getParameter(name);
        }
        String[] values = getParameterValues(name);
        return values == null ? null : values[0];
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        RequestBody body = formBody();
        if (body == null) {
            return super.getParameterValues(name);
        }
        List<String> posted = body.form().get(name);
        String[] queried = queried(body).get(name);
        return posted == null ? queried : join(queried, posted);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return formBody() == null
                ? super.getParameterNames()
                : Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        RequestBody body = formBody();
        if (body == null) {
            return super.getParameterMap();
        }
        Map<String, List<String>> form = body.form();
        Map<String, String[]> all = new LinkedHashMap<>(queried(body));
        form.forEach((name, posted) -> all.put(name, join(all.get(name), posted)));
        return Collections.unmodifiableMap(all);
    }

    private @Nullable RequestBody formBody() {
        RequestBody body = lazyBody.get();
        return body != null && (body.isForm() || body.isMultipart()) ? body : null;
    }

    // Asked only after the form, or the container would read the body first.
    private Map<String, String[]> queried(RequestBody body) {
        if (ownQuery != null) {
            return ownQuery;
        }
        try {
            return super.getParameterMap();
        } catch (RuntimeException e) {
            if (!body.isMultipart()) {
                throw e;
            }
            // Jetty parses the parts again for any parameter, and finds the body gone.
            Map<String, String[]> parsed = new LinkedHashMap<>();
            Forms.parse(Objects.toString(getQueryString(), "").getBytes(UTF_8), UTF_8)
                    .forEach((name, values) -> parsed.put(name, values.toArray(String[]::new)));
            ownQuery = parsed;
            return parsed;
        }
    }

    private static String[] join(String @Nullable [] queried, List<String> posted) {
        Stream<String> first = queried == null ? Stream.empty() : Arrays.stream(queried);
        return Stream.concat(first, posted.stream()).toArray(String[]::new);
    }
}
