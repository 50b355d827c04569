package dev.sporf.spring.rollout;

import dev.sporf.spring.SporfSigned;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The application that is rolled out. It answers with its node's name and its jar's version. */
@EnableAutoConfiguration
@RestController
public class Shop {
    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @GetMapping(path = "/", produces = "text/html")
    String page() {
        return "<!doctype html><title>Shop</title>";
    }

    @SporfSigned
    @RequestMapping("/api/status")
    String status() {
        return System.getProperty("node") + " " + Shop.class.getPackage().getImplementationVersion();
    }
}
