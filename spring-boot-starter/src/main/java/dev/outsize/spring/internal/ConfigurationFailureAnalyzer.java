package dev.outsize.spring.internal;

import dev.outsize.ConfigurationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a bad setting in place of a stack trace. */
final class ConfigurationFailureAnalyzer extends AbstractFailureAnalyzer<ConfigurationException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, ConfigurationException cause) {
        return new FailureAnalysis(
                "Outsize cannot start. " + cause.getMessage(),
                "Correct the application's configuration. Outsize's properties start with 'outsize.'.",
                cause);
    }
}
