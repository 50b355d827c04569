package dev.sporf.samples.im;

import dev.sporf.Sporf;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;

/** Starts the messenger. */
@SpringBootApplication(proxyBeanMethods = false)
public class ImApplication {
    public static void main(String[] args) {
        SpringApplication.run(ImApplication.class, args);
    }

    @EventListener
    void sayHowToVerify(ApplicationReadyEvent ready) {
        Environment environment = ready.getApplicationContext().getEnvironment();
        String url = "http://localhost:" + environment.getProperty("local.server.port")
                + environment.getProperty("server.servlet.context-path", "");
        boolean software =
                ready.getApplicationContext().getBean(Sporf.class).status().isSoftwareRoot();
        System.out.printf("""

                The sample runs at %1$s. To verify it, from the top of the repository:

                  java -jar sporf-verifier/target/sporf-verifier.jar enroll %1$s --policy policy.json %2$s
                  java -jar sporf-verifier/target/sporf-verifier.jar fetch %1$s/api/status --policy policy.json

                """, url, software ? "--allow-software" : "--first-use");
    }
}
