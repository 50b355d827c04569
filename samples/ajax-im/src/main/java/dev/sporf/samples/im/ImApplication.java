package dev.sporf.samples.im;

import dev.sporf.samples.common.SampleBase;
import java.time.Clock;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Starts the messenger. */
@SpringBootApplication(proxyBeanMethods = false)
@Import(SampleBase.class)
public class ImApplication {
    public static void main(String[] args) {
        SpringApplication.run(ImApplication.class, args);
    }

    @Bean
    Presence presence() {
        return new Presence(Clock.systemUTC());
    }
}
