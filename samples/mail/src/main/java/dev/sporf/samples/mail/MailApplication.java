package dev.sporf.samples.mail;

import dev.sporf.samples.common.SampleBase;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Import;

/** Starts the mail service. */
@SpringBootApplication(proxyBeanMethods = false)
@Import(SampleBase.class)
public class MailApplication {
    public static void main(String[] args) {
        SpringApplication.run(MailApplication.class, args);
    }
}
