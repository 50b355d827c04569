package dev.sporf.samples.common;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.session.StandardManager;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.web.embedded.tomcat.TomcatContextCustomizer;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Deploys a release by starting the application anew, since a log never forgets what it has measured. */
@Profile("demo")
class DemoDeployer implements TomcatContextCustomizer {
    private final StandardManager sessions = new StandardManager();
    private final AtomicReference<@Nullable ApplicationReadyEvent> running = new AtomicReference<>();
    private final Path sessionFile;

    DemoDeployer(SampleProperties properties, Environment environment) {
        sessionFile = properties.file(environment, "-sessions.ser");
    }

    /** Tomcat reads the file once and deletes it. Boot then takes its name away, so an ordinary stop saves nothing. */
    @Override
    public void customize(Context context) {
        sessions.setPathname(sessionFile.toString());
        context.setManager(sessions);
    }

    @EventListener
    void remember(ApplicationReadyEvent ready) {
        running.set(ready);
    }

    boolean isReady() {
        return running.get() != null;
    }

    /** Returns at once. The release then starts on the same port, with everyone still signed in. */
    void deploy(DemoRelease release, Runnable whileStopped) {
        ApplicationReadyEvent old = running.getAndSet(null);
        if (old == null) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "A release is being deployed. Try again.");
        }
        String port = old.getApplicationContext().getEnvironment().getRequiredProperty("local.server.port");
        String[] arguments = Stream.concat(
                        Arrays.stream(old.getArgs())
                                .filter(each -> !each.matches("--(server.port|samples.release)=.*")),
                        Stream.of("--server.port=" + port, "--samples.release=" + release.name()))
                .toArray(String[]::new);
        Thread thread = new Thread(
                () -> {
                    sessions.setPathname(sessionFile.toString());
                    old.getApplicationContext().close();
                    whileStopped.run();
                    old.getSpringApplication().run(arguments);
                },
                "deploy");
        // It must keep the JVM alive, and outlive the class loader of the request's Tomcat.
        thread.setDaemon(false);
        thread.setContextClassLoader(DemoDeployer.class.getClassLoader());
        thread.start();
    }
}
