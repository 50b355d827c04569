package dev.sporf.samples.common;

import org.slf4j.LoggerFactory;

/** The code that the demo panel loads, each time under a name that no policy lists. */
final class DemoPlugin {
    static {
        LoggerFactory.getLogger("demo").warn("Code that the policy does not list is now running");
    }

    private DemoPlugin() {}
}
