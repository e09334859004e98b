package dev.outsize.spring.internal;

import dev.outsize.ConfigurationException;
import dev.outsize.config.Amounts;
import dev.outsize.config.Deployment;
import dev.outsize.config.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The properties under {@code outsize}, which are the configuration file's keys and those of the chat memory. */
record OutsizeProperties(
        Deployment deployment,
        @Nullable String chatTable,
        @Nullable Duration chatTtl) {
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("outsize");
    private static final String CHAT = "chatmemory";

    static OutsizeProperties of(Environment environment) {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        ConfigurationPropertySources.get(environment).forEach(sources::add);
        Collections.reverse(sources);
        Deployment deployment = Deployment.of(List.of());
        Map<String, Setting> chat = new HashMap<>();
        for (ConfigurationPropertySource source : sources) {
            List<Setting> own = new ArrayList<>();
            for (Setting given : settingsIn(source, environment)) {
                String joined =
                        String.join("", given.path()).replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
                if (joined.startsWith(CHAT)) {
                    chat.put(joined.substring(CHAT.length()), given);
                } else if (source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
                    ofVariable(given).ifPresent(own::add);
                } else if (!joined.startsWith("testkit")) {
                    own.add(given);
                }
            }
            for (Setting each : own) {
                deployment = deployment.overriddenBy(List.of(each));
            }
        }
        return withChat(deployment, chat);
    }

    private static Collection<Setting> settingsIn(ConfigurationPropertySource source, Environment environment) {
        Map<List<String>, Setting> settings = new LinkedHashMap<>();
        if (source instanceof IterableConfigurationPropertySource names) {
            names.stream()
                    .filter(ROOT::isAncestorOf)
                    .map(source::getConfigurationProperty)
                    .filter(Objects::nonNull)
                    .forEach(property -> {
                        ConfigurationPropertyName name = property.getName();
                        int elements = name.getNumberOfElements();
                        boolean inList = name.isNumericIndex(elements - 1);
                        List<String> path = IntStream.range(1, inList ? elements - 1 : elements)
                                .mapToObj(i -> name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL))
                                .toList();
                        Setting setting = new Setting(
                                path,
                                environment.resolvePlaceholders(
                                        property.getValue().toString()),
                                Objects.toString(property.getOrigin(), name.toString()));
                        settings.merge(
                                path,
                                setting,
                                (first, next) -> inList
                                        ? new Setting(path, first.value() + "," + next.value(), first.origin())
                                        : first);
                    });
        }
        return settings.values();
    }

    /** An underscore may stand for a dot or a hyphen. Other programs have variables that start the same, and those are left out. */
    private static Optional<Setting> ofVariable(Setting given) {
        List<String> words = given.path();
        if (words.get(0).equalsIgnoreCase("tables")) {
            throw new ConfigurationException(
                    given.origin()
                            + ": a variable cannot spell a table's name exactly. Set it in a file, or in SPRING_APPLICATION_JSON.");
        }
        for (int keys = 0; keys < words.size(); keys++) {
            Setting guess = new Setting(
                    Stream.concat(
                                    words.stream().limit(keys),
                                    Stream.of(String.join("", words.subList(keys, words.size()))))
                            .toList(),
                    given.value(),
                    given.origin());
            if (isKnown(guess)) {
                return Optional.of(guess);
            }
        }
        return words.get(0).equalsIgnoreCase("cleanup")
                        || String.join("", words).startsWith("tabledefaults")
                ? Optional.of(given)
                : Optional.empty();
    }

    private static boolean isKnown(Setting setting) {
        try {
            Deployment.of(List.of(setting));
            return true;
        } catch (ConfigurationException unknown) {
            return false;
        }
    }

    /** The chat memory's table is among those that are cleaned up. */
    private static OutsizeProperties withChat(Deployment deployment, Map<String, Setting> chat) {
        Setting table = chat.remove("table");
        Setting ttl = chat.remove("ttl");
        chat.values().forEach(unknown -> {
            throw new ConfigurationException(
                    unknown.origin() + ": outsize.chat-memory has only the keys table and ttl.");
        });
        if (table == null || table.value().isEmpty()) {
            if (table != null || ttl != null) {
                throw new ConfigurationException(
                        "outsize.chat-memory.table has no value. Name the table for the conversations.");
            }
            return new OutsizeProperties(deployment, null, null);
        }
        try {
            return new OutsizeProperties(
                    deployment.overriddenBy(List.of(new Setting(List.of("tables", table.value()), "", table.origin()))),
                    table.value(),
                    ttl == null ? null : Amounts.time(ttl.value()));
        } catch (IllegalArgumentException expected) {
            throw new ConfigurationException("outsize.chat-memory.ttl is not " + expected.getMessage() + ".");
        }
    }
}
