package dev.sporf.samples.im;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;
import dev.sporf.samples.common.SampleBase;

/** Starts the messenger. */
@SpringBootApplication(proxyBeanMethods = false)
@Import(SampleBase.class)
public class ImApplication {
    public static void main(String[] args) {
        SpringApplication.run(ImApplication.class, args);
    }
}
