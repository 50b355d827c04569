package dev.sporf.internal.machine.measurement;

import com.sun.tools.attach.VirtualMachine;
import dev.sporf.internal.protocol.log.ServedLog;
import java.io.ByteArrayOutputStream;
import java.util.Base64;

/** The application, and the agent, of the child JVMs. */
public final class LogPrinter {
    private LogPrinter() {}

    public static void premain(String options) {}

    public static void agentmain(String options) {}

    /** Attaches the agents that the arguments name, after the first measuring. */
    public static void main(String[] agents) throws Exception {
        ApplicationLog application = ApplicationLog.ofThisProcess();
        for (String agent : agents) {
            VirtualMachine.attach(Long.toString(ProcessHandle.current().pid())).loadAgent(agent);
        }
        application.catchUp();
        ServedLog log = application.served();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        log.writeTo(bytes, 0, log.count());
        System.out.println(Base64.getEncoder().encodeToString(bytes.toByteArray()));
    }
}
