package dev.sporf.samples.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sporf.spring.autoconfigure.SporfAutoConfiguration;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.core.annotation.Order;
import org.springframework.web.filter.OncePerRequestFilter;

/** What the sample has none of, under {@code lab/}: forms, frames, workers, cookies and downloads. All is signed. */
@Order(SporfAutoConfiguration.FILTER_ORDER + 2)
class Lab extends OncePerRequestFilter {
    private record Resource(String type, String text) {}

    private static final String PAGE = """
            <!doctype html><title>Lab</title><link rel="stylesheet" href="style"><script src="script"></script>
            <h1>The lab</h1><img src="image">
            <form method="post" action="moved"><input name="note" value="café & tea"><button>Send</button></form>
            """;

    private static final Map<String, Resource> RESOURCES = Map.of(
            "page", new Resource("text/html", PAGE),
            "plain", new Resource("text/html", "<!doctype html><h1>Plain</h1>"),
            "script", new Resource("text/javascript", "globalThis.ran = 'honest'"),
            "worker", new Resource("text/javascript", "postMessage('honest')"),
            "style", new Resource("text/css", "h1 { order: 1 }"),
            "image", new Resource("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/>"),
            "text", new Resource("text/plain", "<h1>honest</h1>"),
            "large", new Resource("text/plain", "honest".repeat(100_000)),
            "file", new Resource("application/octet-stream", "honest"));

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        String name = request.getServletPath().replaceFirst("^/lab/", "");
        Resource resource = RESOURCES.get(name);
        if (name.equals("moved")) {
            response.addHeader("Set-Cookie", "first=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT");
            response.addHeader("Set-Cookie", "second=2");
            response.setStatus(303);
            response.setHeader("Location", "plain");
        } else if (name.equals("basic")) {
            String credentials = request.getHeader("Authorization");
            response.setStatus(credentials == null ? 401 : 200);
            response.setHeader("WWW-Authenticate", "Basic realm=lab");
            send(response, "text/plain", String.valueOf(credentials).getBytes(UTF_8));
        } else if (name.equals("echo")) {
            response.setHeader("ETag", "\"7\"");
            response.setHeader("X-Total-Count", "3");
            send(response, "text/plain", request.getInputStream().readAllBytes());
        } else if (resource != null) {
            if (name.equals("file")) {
                response.setHeader("Content-Disposition", "attachment; filename=" + request.getQueryString());
            }
            send(response, resource.type(), resource.text().getBytes(UTF_8));
        } else {
            chain.doFilter(request, response);
        }
    }

    private static void send(HttpServletResponse response, String type, byte[] body) throws IOException {
        response.setContentType(type + ";charset=UTF-8");
        response.getOutputStream().write(body);
    }
}
