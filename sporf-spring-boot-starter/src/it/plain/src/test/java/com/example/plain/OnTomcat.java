package com.example.plain;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.startup.Tomcat;

/** Deploys a WAR at /plain. Run it as a source file, with Tomcat alone on the class path. */
public class OnTomcat {
    public static void main(String[] arguments) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(".");
        Files.createDirectories(Path.of("webapps"));
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.setAddDefaultWebXmlToWebapp(false); // It names the JSP servlet.
        tomcat.addWebapp("/plain", arguments[0]);
        tomcat.start();
        System.out.println("Listening on " + tomcat.getConnector().getLocalPort() + ".");
        tomcat.getServer().await();
    }
}
