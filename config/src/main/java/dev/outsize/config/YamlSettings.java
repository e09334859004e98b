package dev.outsize.config;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Turns YAML into settings. Every scalar stays text, so an account id keeps its leading zero and a table may be called "no". */
final class YamlSettings {
    private static final int MAX_SETTINGS = 100_000;
    private static final int MAX_DEPTH = 6;

    private final String name;
    private final List<Setting> settings = new ArrayList<>();

    private YamlSettings(String name) {
        this.name = name;
    }

    static List<Setting> read(Reader text, String name) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        YamlSettings file = new YamlSettings(name);
        try {
            Node root = new Yaml(options).compose(text);
            // The same keys configure Spring, under this one.
            if (root instanceof MappingNode top
                    && top.getValue().size() == 1
                    && top.getValue().get(0).getKeyNode() instanceof ScalarNode key
                    && key.getValue().equals("outsize")) {
                root = top.getValue().get(0).getValueNode();
            }
            if (root instanceof MappingNode keys) {
                file.addAll(List.of(), keys);
            } else if (root != null && !root.getTag().equals(Tag.NULL)) {
                throw new ConfigurationException(
                        file.lineOf(root) + ": Expected keys with values, such as 'bucket: my-bucket'.");
            }
        } catch (MarkedYAMLException e) {
            throw new ConfigurationException(
                    name + ", line " + (e.getProblemMark().getLine() + 1) + ": This is not valid YAML: "
                            + Printable.quote(e.getProblem()) + ". Check the colons, and indent with spaces.");
        } catch (YAMLException e) {
            throw new ConfigurationException(name + " cannot be read as YAML in UTF-8: " + e.getMessage());
        }
        return file.settings;
    }

    private void addAll(List<String> parent, MappingNode keys) {
        for (NodeTuple entry : keys.getValue()) {
            List<String> path = Stream.concat(parent.stream(), Stream.of(text(entry.getKeyNode())))
                    .toList();
            String line = lineOf(entry.getKeyNode());
            Node value = entry.getValueNode();
            if (path.size() > MAX_DEPTH || settings.size() >= MAX_SETTINGS) {
                throw new ConfigurationException(
                        line + ": The file is nested too deeply, or has over 100,000 settings.");
            } else if (value instanceof MappingNode inner && !inner.getValue().isEmpty()) {
                addAll(path, inner);
            } else if (value instanceof SequenceNode list) {
                settings.add(new Setting(
                        path, list.getValue().stream().map(this::text).collect(Collectors.joining(",")), line));
            } else {
                settings.add(new Setting(
                        path,
                        value instanceof MappingNode || value.getTag().equals(Tag.NULL) ? "" : text(value),
                        line));
            }
        }
    }

    private String text(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw new ConfigurationException(
                lineOf(node) + ": Expected a name here. Tables and attributes are keys, with no dash before them.");
    }

    private String lineOf(Node node) {
        return name + ", line " + (node.getStartMark().getLine() + 1);
    }
}
