package dev.outsize.benchmarks.incremental;

import static java.nio.charset.StandardCharsets.UTF_8;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Rule;
import dev.outsize.benchmarks.Targets;
import dev.outsize.benchmarks.corpus.Corpus;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.S3Client;

/** Holds incremental values to their targets, on local servers and real text. */
public final class IncrementalBenchmark {
    /** With its key, a message fills one write unit of a row of its own. */
    private static final int MESSAGE_BYTES = 1_000;

    /** The parts, which can be run alone. */
    public enum Part {
        ROWS,
        OBJECTS,
        EDITS,
        FRAMEWORKS,
        CHATS
    }

    private IncrementalBenchmark() {}

    /** Whether every target was met. */
    public static boolean run(Path folder, Part... parts) throws IOException {
        List<AttributeValue> messages = messages(Corpus.load(folder));
        Targets targets = new Targets();
        Bill bill = new Bill();
        try (LocalServers servers = LocalServers.start();
                DynamoDbClient dynamoDb = servers.configure(DynamoDbClient.builder())
                        .addPlugin(plugin(bill))
                        .build();
                S3Client s3 = servers.configure(S3Client.builder())
                        .addPlugin(plugin(bill))
                        .build()) {
            Function<Rule, Store> stores = rule -> Store.create(servers, dynamoDb, s3, rule);
            Appends appends = new Appends(stores, bill, messages, targets);
            for (Part part : parts) {
                System.out.println(part.name().toLowerCase(Locale.ROOT));
                switch (part) {
                    case ROWS -> appends.measure(Rule.split().incremental(), false);
                    case OBJECTS -> appends.measure(Rule.offloaded().incremental(), true);
                    case CHATS -> new Chats(stores, bill, messages, targets).measure();
                    case FRAMEWORKS -> new Frameworks(servers, dynamoDb, bill, messages, targets).measure();
                    case EDITS -> {
                        appends.measureBaselines();
                        appends.measureSlices();
                        new Edits(stores, bill, messages, targets).measure();
                    }
                }
            }
        }
        return targets.allMet();
    }

    private static SdkPlugin plugin(Bill bill) {
        return client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                .addExecutionInterceptor(bill)
                .build());
    }

    /** The folder's text, cut at characters. It is repeated if it is short, which no codec can see across segments. */
    private static List<AttributeValue> messages(Corpus corpus) {
        byte[] text = corpus.text(21_000 * MESSAGE_BYTES).getBytes(UTF_8);
        List<AttributeValue> messages = new ArrayList<>();
        for (int from = 0, to; from + MESSAGE_BYTES < text.length; from = to) {
            to = from + MESSAGE_BYTES;
            while ((text[to] & 0xC0) == 0x80) {
                to--;
            }
            messages.add(fromS(new String(text, from, to - from, UTF_8)));
        }
        return messages;
    }
}
