package dev.sporf.samples.common;

import com.zaxxer.hikari.HikariDataSource;
import dev.sporf.Sporf;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;

/** Everything in this package, for a sample to import. */
@Configuration(proxyBeanMethods = false)
@PropertySource("classpath:common.properties")
@EnableConfigurationProperties(SampleProperties.class)
@Import({
    Accounts.class,
    AlteringFilter.class,
    DemoController.class,
    DemoDeployer.class,
    DemoPublisher.class,
    PagePolicy.class,
    PageRedirect.class,
    SecurityRules.class,
    SessionController.class,
    StartUpController.class,
    StatusController.class
})
public class SampleBase {
    @Bean
    HikariDataSource dataSource(SampleProperties properties, Environment environment) {
        // With no write delay, what was acknowledged outlives a killed process.
        return DataSourceBuilder.create()
                .type(HikariDataSource.class)
                .url("jdbc:h2:file:" + properties.file(environment, "") + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE")
                .username("sa")
                .build();
    }

    @EventListener
    void sayHowToVerify(ApplicationReadyEvent ready) {
        Environment environment = ready.getApplicationContext().getEnvironment();
        String url = "http://localhost:" + environment.getProperty("local.server.port")
                + environment.getProperty("server.servlet.context-path", "");
        boolean software =
                ready.getApplicationContext().getBean(Sporf.class).status().isSoftwareRoot();
        System.out.printf("""

                The sample runs at %1$s/. Open it in a browser, or verify it from the top of the repository:

                  java -jar sporf-verifier/target/sporf-verifier.jar enroll %1$s --policy policy.json %2$s
                  java -jar sporf-verifier/target/sporf-verifier.jar fetch %1$s/api/status --policy policy.json

                """, url, software ? "--allow-software" : "--first-use");
    }
}
