package com.example.consumer;

import dev.sporf.spring.SporfSigned;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** CORS rules that know nothing of Sporf, and allow none of its fields. */
@SporfSigned
@RestController
class CorsRoutes implements WebMvcConfigurer {
    @Override
    public void addCorsMappings(CorsRegistry registry) {
        registry.addMapping("/cors/mapped").allowedOrigins("https://mapped.example");
    }

    @CrossOrigin(originPatterns = "http://localhost:*", allowedHeaders = "Content-Type")
    @PostMapping("/cors/annotated")
    String annotated(@RequestBody String body) {
        return body;
    }

    @GetMapping("/cors/mapped")
    String mapped() {
        return "mapped";
    }
}
