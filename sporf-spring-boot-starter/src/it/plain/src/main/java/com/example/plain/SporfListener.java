package com.example.plain;

import dev.sporf.Sporf;
import dev.sporf.SporfFilter;
import dev.sporf.SporfSettings;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.io.IOException;
import java.io.UncheckedIOException;

@WebListener
public class SporfListener implements ServletContextListener {
    private Sporf sporf;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        String tpm = System.getProperty("tpm", "/dev/tpmrm0");
        try {
            sporf = Sporf.create(SporfSettings.builder().tpmDevice(tpm).build());
            sporf.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        SporfFilter.install(event.getServletContext(), sporf, "/api/*");
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        if (sporf != null) {
            sporf.stop();
        }
    }
}
