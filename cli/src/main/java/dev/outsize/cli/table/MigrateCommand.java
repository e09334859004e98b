package dev.outsize.cli.table;

import dev.outsize.Codec;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.TableSettings;
import dev.outsize.cli.options.Quantities;
import dev.outsize.cli.output.Failure;
import dev.outsize.config.Deployment;
import dev.outsize.internal.transport.TableNames;
import dev.outsize.maintenance.Gzip;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.maintenance.Maintenance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import software.amazon.awssdk.enhanced.dynamodb.AttributeValueType;

@Command(
        name = "migrate",
        description = {
            "Pack or unpack existing rows, or adopt a restored table's parts.",
            "Each is safe beside live writers, and can be resumed or run again."
        },
        subcommands = {MigrateCommand.Pack.class, MigrateCommand.Unpack.class, MigrateCommand.Adopt.class},
        footerHeading = "%nExamples:%n",
        footer = {
            "  outsize migrate pack --table products --compressed description --dry-run",
            "  outsize migrate pack --help"
        })
public final class MigrateCommand {
    private static final String NAMES = "\\s*,\\s*";

    abstract static class Migration extends ItemJobCommand {
        @Option(names = "--dry-run", order = 2, description = "Count the items that would change, and write nothing.")
        boolean dryRun;

        @Override
        final boolean dryRun() {
            return dryRun;
        }

        @Override
        final String outcome() {
            return dryRun ? "would be rewritten" : "rewritten";
        }
    }

    @Command(
            name = "pack",
            description = {
                "Pack existing rows by the rules given, and convert values to or from incremental.",
                "Every reader of the table must have Outsize, and these rules, first."
            },
            footerHeading = "%nExamples:%n",
            footer = {
                "  outsize migrate pack --table products --compressed description --split reviews",
                "  outsize migrate pack --table products --offloaded image --bucket my-bucket --dry-run",
                "  outsize migrate pack --table chats --split messages --incremental messages",
                "  outsize migrate pack --table posts --compressed body --gzipped-text body",
                "  outsize migrate pack --table users --s3-link photo --s3-link-bucket old --bucket new"
            })
    static final class Pack extends Migration {
        @Option(
                names = "--compressed",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 3,
                description = "As @Compressed. Repeatable.")
        List<String> compressed = new ArrayList<>();

        @Option(
                names = "--split",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 4,
                description = "As @Split. Repeatable.")
        List<String> split = new ArrayList<>();

        @Option(
                names = "--offloaded",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 5,
                description = "As @Offloaded. Repeatable.")
        List<String> offloaded = new ArrayList<>();

        @Option(
                names = "--large",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 6,
                description = "As @Large. Repeatable.")
        List<String> large = new ArrayList<>();

        @Option(names = "--large-by-default", order = 7, description = "As @Large on the class.")
        boolean largeByDefault;

        @Option(
                names = "--blob",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 8,
                description = "As a Blob. Repeatable.")
        List<String> blobs = new ArrayList<>();

        @Option(
                names = "--incremental",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 9,
                description = "As incremental = true. Give it --split, --offloaded or --large too. Repeatable.")
        List<String> incremental = new ArrayList<>();

        @Option(
                names = "--gzipped-text",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 15,
                description = "It holds UTF-8 that a converter gzipped. Give it a rule too. Repeatable.")
        List<String> gzippedText = new ArrayList<>();

        @Option(
                names = "--gzipped-binary",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 16,
                description = "The same, for bytes.")
        List<String> gzippedBinary = new ArrayList<>();

        @Option(
                names = "--keep-gzip",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 17,
                description = "Its gzip is the value itself, as a .gz file is. Repeatable.")
        List<String> keepGzip = new ArrayList<>();

        @Option(
                names = "--unzip-packed",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 17,
                description = "With --gzipped-binary: also unzip what was packed without that flag. Repeatable.")
        List<String> unzipPacked = new ArrayList<>();

        @Option(
                names = "--s3-link",
                paramLabel = "ATTRIBUTE",
                split = NAMES,
                splitSynopsisLabel = ",",
                order = 18,
                description = "It holds SDK v1's S3Link, and becomes a Blob. Repeatable.")
        List<String> links = new ArrayList<>();

        @Option(
                names = "--s3-link-bucket",
                paramLabel = "NAME",
                order = 19,
                description = "A bucket that links may point into. Repeatable.")
        List<String> linkBuckets = new ArrayList<>();

        @Option(
                names = "--codec",
                paramLabel = "CODEC",
                order = 20,
                description = "gzip (the default), zstd, lzo or none.")
        Codec codec = Codec.DEFAULT;

        @Option(
                names = "--threshold",
                paramLabel = "SIZE",
                order = 21,
                converter = Quantities.Size.class,
                description = "The most of a split or offloaded value that stays in the row. Default: 4KB.")
        @Nullable
        Integer threshold;

        @Option(
                names = "--row-target",
                paramLabel = "SIZE",
                order = 22,
                converter = Quantities.Size.class,
                description = "The row size above which large values move out. Default: 300KB.")
        @Nullable
        Integer rowTarget;

        @Option(
                names = "--part-size",
                paramLabel = "SIZE",
                order = 23,
                converter = Quantities.Size.class,
                description = "Of a part row. Default: 256KB.")
        @Nullable
        Integer partSize;

        @Option(
                names = "--accept-index-cost",
                order = 24,
                description = "Allow part rows where an index makes them costly.")
        boolean acceptIndexCost;

        @Override
        ItemJob job(OutsizeClient.Builder client) {
            checkFlags();
            Map<String, Gzip> gzip = new HashMap<>();
            keepGzip.forEach(name -> gzip.put(name, Gzip.KEEP));
            unzipPacked.forEach(name -> gzip.put(name, Gzip.UNZIP_PACKED));
            if (codec != Codec.DEFAULT) {
                client.codec(codec);
            }
            return client.table(table, this::configure)
                    .build()
                    .maintenance(table)
                    .pack(gzip);
        }

        /** A rule that a flag gives takes the place of the file's. */
        @Override
        Deployment rulesOf(Deployment deployment) {
            return deployment.withoutRulesFor(
                    TableNames.nameOf(table),
                    Stream.of(compressed, split, offloaded, large, blobs, links)
                            .flatMap(List::stream)
                            .toList());
        }

        private void checkFlags() {
            List<String> ruled = Stream.of(compressed, split, offloaded, large)
                    .flatMap(List::stream)
                    .toList();
            if (!largeByDefault
                    && ruled.isEmpty()
                    && blobs.isEmpty()
                    && links.isEmpty()
                    && !invocation().deployment().hasRules(table)) {
                throw Failure.usage(
                        "Give a rule: --compressed, --split, --offloaded, --large, --large-by-default, --blob or --s3-link, or one in --config.");
            }
            if (!Stream.of(split, offloaded, large)
                    .flatMap(List::stream)
                    .toList()
                    .containsAll(incremental)) {
                throw Failure.usage("Give each --incremental attribute a rule too: --split, --offloaded or --large.");
            }
            if (links.isEmpty() != linkBuckets.isEmpty()) {
                throw Failure.usage("Give --s3-link and --s3-link-bucket together.");
            }
            if (!ruled.containsAll(gzippedText) || !ruled.containsAll(gzippedBinary)) {
                throw Failure.usage(
                        "Give each gzipped attribute a rule too: --compressed, --split, --offloaded or --large.");
            }
            if (!Collections.disjoint(gzippedText, gzippedBinary)) {
                throw Failure.usage("Give an attribute --gzipped-text or --gzipped-binary, not both.");
            }
            if (!Collections.disjoint(keepGzip, unzipPacked) || !Collections.disjoint(keepGzip, gzippedText)) {
                throw Failure.usage("--keep-gzip can't go with --unzip-packed or --gzipped-text for one attribute.");
            }
            requireBucket("--offloaded", offloaded);
            requireBucket("--blob", blobs);
            requireBucket("--s3-link", links);
        }

        private void requireBucket(String flag, List<String> attributes) {
            if (!attributes.isEmpty() && stores.bucket == null) {
                throw Failure.usage(flag + " needs --bucket.");
            }
        }

        private void rule(TableSettings settings, String attribute, Rule rule) {
            settings.rule(attribute, incremental.contains(attribute) ? rule.incremental() : rule);
        }

        private void configure(TableSettings settings) {
            compressed.forEach(name -> settings.rule(name, Rule.compressed()));
            split.forEach(name -> rule(settings, name, threshold == null ? Rule.split() : Rule.split(threshold)));
            offloaded.forEach(
                    name -> rule(settings, name, threshold == null ? Rule.offloaded() : Rule.offloaded(threshold)));
            large.forEach(name -> rule(settings, name, Rule.large()));
            blobs.forEach(name -> settings.rule(name, Rule.blob()));
            links.forEach(
                    name -> settings.rule(name, Rule.blob()).readS3Links(name, linkBuckets.toArray(String[]::new)));
            gzippedText.forEach(name -> settings.readGzipped(name, AttributeValueType.S));
            gzippedBinary.forEach(name -> settings.readGzipped(name, AttributeValueType.B));
            if (largeByDefault) {
                settings.largeByDefault();
            }
            if (rowTarget != null) {
                settings.rowTarget(rowTarget);
            }
            if (partSize != null) {
                settings.partSize(partSize);
            }
            if (acceptIndexCost) {
                settings.acceptIndexCost();
            }
        }
    }

    @Command(
            name = "unpack",
            description = {
                "Store packed values plain again, to leave Outsize.",
                "Items too large for a row are listed and left. The parts stay until the clean-up removes them."
            },
            footerHeading = "%nExample:%n",
            footer = "  outsize migrate unpack --table products --bucket my-bucket")
    static final class Unpack extends Migration {
        @Option(
                names = "--drop-content-types",
                order = 3,
                description = "Also unpack blobs that have a content type, which is then lost.")
        boolean dropContentTypes;

        @Override
        ItemJob job(OutsizeClient.Builder client) {
            Maintenance maintenance = client.build().maintenance(table);
            return dropContentTypes ? maintenance.unpackDroppingContentTypes() : maintenance.unpack();
        }
    }

    @Command(
            name = "adopt",
            description = {
                "Copy the parts that a restored or copied table shares with its source.",
                "Do it before the source's clean-up removes them."
            },
            footerHeading = "%nExample:%n",
            footer = "  outsize migrate adopt --table products-restored --from products --bucket my-bucket")
    static final class Adopt extends Migration {
        @Option(
                names = "--from",
                paramLabel = "TABLE",
                required = true,
                order = 3,
                description = "The source. Required.")
        String source = "";

        @Override
        ItemJob job(OutsizeClient.Builder client) {
            if (stores.bucket == null && stores.partsTable == null) {
                throw Failure.usage("Give --bucket or --parts-table: only the parts there are shared with the source.");
            }
            return client.build().maintenance(table).adopt(source);
        }
    }
}
