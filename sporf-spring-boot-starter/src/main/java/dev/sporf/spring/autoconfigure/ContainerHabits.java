package dev.sporf.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/** What the container would have done where the filter acts in its place, as Boot's properties set it up. */
record ContainerHabits(boolean absoluteRedirects, long maxFormSize) {
    static ContainerHabits of(Environment environment, @Nullable ClassLoader classLoader) {
        Binder binder = Binder.get(environment);
        // Spring's ForwardedHeaderFilter makes redirects absolute on any container.
        boolean forwarding = binder.bind("server.forward-headers-strategy", String.class)
                .orElse("")
                .equalsIgnoreCase("framework");
        if (!ClassUtils.isPresent("org.apache.catalina.startup.Tomcat", classLoader)) {
            return new ContainerHabits(forwarding, size(binder, "server.jetty.max-http-form-post-size"));
        }
        boolean relative = binder.bind("server.tomcat.use-relative-redirects", Boolean.class)
                .orElse(false);
        return new ContainerHabits(!relative, size(binder, "server.tomcat.max-http-form-post-size"));
    }

    private static long size(Binder binder, String property) {
        return binder.bind(property, DataSize.class).map(DataSize::toBytes).orElse(-1L);
    }
}
