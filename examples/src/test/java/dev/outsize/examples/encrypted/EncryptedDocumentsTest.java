package dev.outsize.examples.encrypted;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType.S;

import dev.outsize.CleanupReport;
import dev.outsize.OutsizeClient;
import dev.outsize.examples.encrypted.EncryptedDocuments.Document;
import dev.outsize.s3.S3ObjectStore;
import dev.outsize.testkit.LocalServers;
import dev.outsize.testkit.LocalServersExtension;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.cryptography.materialproviders.IKeyring;
import software.amazon.cryptography.materialproviders.MaterialProviders;
import software.amazon.cryptography.materialproviders.model.AesWrappingAlg;
import software.amazon.cryptography.materialproviders.model.CreateRawAesKeyringInput;
import software.amazon.cryptography.materialproviders.model.MaterialProvidersConfig;

@ExtendWith(LocalServersExtension.class)
class EncryptedDocumentsTest {
    @Test
    void onlyCiphertextIsStoredAndTheJobsNeedNoKey(LocalServers servers) {
        String table = servers.createTable("id", S);
        String bucket = servers.createBucket();
        Supplier<OutsizeClient.Builder> outsize = () -> OutsizeClient.builder()
                .dynamoDbClient(servers.dynamoDb())
                .objectStore(S3ObjectStore.create(servers.s3(), bucket));
        EncryptedDocuments documents = new EncryptedDocuments(outsize.get(), table, keyring());
        Document will = new Document("will", "A secret title. ".repeat(10), "A secret clause. ".repeat(30_000));
        documents.put(new Document("will", "Draft", "A secret draft. ".repeat(1_000)));
        documents.put(will);
        documents.put(new Document("note", will.title(), "A secret line. ".repeat(10)));

        OutsizeClient keyless = outsize.get().build();
        CleanupReport report =
                keyless.cleanup(table).retention(Duration.ZERO).writersStopped().run();

        assertThat(report.deleted().parts()).isOne();
        assertThat(keyless.maintenance(table).verify().run().problems()).isEmpty();
        assertThat(documents.get("will")).hasValue(will);
        assertThat(documents.get("absent")).isEmpty();
        Map<String, AttributeValue> unpacked = keyless.dynamoDbClient()
                .getItem(get -> get.tableName(table).key(Map.of("id", AttributeValue.fromS("will"))))
                .item();
        assertThat(unpacked.get("title").b().asString(ISO_8859_1)).doesNotContain("secret");
        assertThat(unpacked.get("body").b().asString(ISO_8859_1))
                .hasSizeGreaterThan(will.body().length())
                .doesNotContain("secret");
    }

    private static IKeyring keyring() {
        byte[] key = new byte[32];
        new Random(1).nextBytes(key);
        return MaterialProviders.builder()
                .MaterialProvidersConfig(MaterialProvidersConfig.builder().build())
                .build()
                .CreateRawAesKeyring(CreateRawAesKeyringInput.builder()
                        .keyNamespace("examples")
                        .keyName("key")
                        .wrappingKey(ByteBuffer.wrap(key))
                        .wrappingAlg(AesWrappingAlg.ALG_AES256_GCM_IV12_TAG16)
                        .build());
    }
}
