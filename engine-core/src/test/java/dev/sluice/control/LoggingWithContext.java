package dev.sluice.control;

import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.simple.SimpleServiceProvider;
import org.slf4j.spi.MDCAdapter;

/** The simple logger with an MDC that keeps what it is given. The build names it as this module's provider. */
public final class LoggingWithContext extends SimpleServiceProvider {
    private final MDCAdapter context = new BasicMDCAdapter();

    @Override
    public MDCAdapter getMDCAdapter() {
        return context;
    }
}
