package dev.sporf.internal.measurement;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;

/** The application, and the agent, of the child JVMs. */
public final class LogPrinter {
    private LogPrinter() {}

    public static void premain(String options) {}

    public static void main(String[] args) throws IOException {
        ServedLog log = ApplicationLog.ofThisProcess().served();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        log.writeTo(bytes, 0, log.count());
        System.out.println(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }
}
