package dev.sporf.spring.autoconfigure;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.springframework.context.ApplicationContext;

/** The clients of {@code sporf.clients}. */
final class NamedClients {
    /** A name goes into bean names, tags and paths as it is. */
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,31}");

    private final Map<String, NamedClient> clients = new TreeMap<>();

    NamedClients(ApplicationContext context, List<CallListener> listeners) {
        ClientProperties.of(context.getEnvironment()).forEach((name, properties) -> {
            String prefix = ClientProperties.PREFIX + "." + name;
            if (!NAME.matcher(name).matches()) {
                throw new SetupException(
                        prefix + " has a name that Sporf cannot use.",
                        "Use up to 32 lower-case letters, digits and hyphens, and start with a letter.");
            }
            try {
                clients.put(name, new NamedClient(name, properties, context, listeners));
            } catch (IllegalArgumentException e) {
                throw new SetupException(
                        prefix + "." + e.getMessage() + ".",
                        "Correct that property. A client needs a url, and a policy: a file, a classpath: resource,"
                                + " or a URL. A signed policy also needs its publisher's key.");
            }
        });
    }

    Collection<NamedClient> all() {
        return Collections.unmodifiableCollection(clients.values());
    }

    Optional<NamedClient> find(String name) {
        return Optional.ofNullable(clients.get(name));
    }
}
