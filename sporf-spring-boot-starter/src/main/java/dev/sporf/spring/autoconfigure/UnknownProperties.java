package dev.sporf.spring.autoconfigure;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/**
 * Warns of a misspelt property, which could otherwise leave a server on the software root. It is no error, so that a
 * configuration written for a newer release still starts an older one.
 */
final class UnknownProperties {
    private static final Logger log = LoggerFactory.getLogger(UnknownProperties.class);

    private UnknownProperties() {}

    static void warnOfAny(Environment environment) {
        BindHandler strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
        try {
            Binder.get(environment).bind(SporfProperties.PREFIX, Bindable.of(SporfProperties.class), strict);
        } catch (BindException e) {
            if (!(e.getCause() instanceof UnboundConfigurationPropertiesException unbound)) {
                throw e;
            }
            for (ConfigurationProperty property : unbound.getUnboundProperties()) {
                log.warn("Sporf has no property {}, and ignores it ({})", property.getName(), property.getOrigin());
            }
        }
    }
}
