package dev.outsize.it.encryption;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static dev.outsize.it.Data.prose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import com.amazonaws.services.dynamodbv2.datamodeling.encryption.DynamoDBEncryptor;
import com.amazonaws.services.dynamodbv2.datamodeling.encryption.EncryptionContext;
import com.amazonaws.services.dynamodbv2.datamodeling.encryption.providers.SymmetricStaticProvider;
import dev.outsize.CleanupReport;
import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.maintenance.ItemJob;
import dev.outsize.testkit.LocalServersExtension;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.DynamoDbEncryptionInterceptor;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.model.DynamoDbTableEncryptionConfig;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.model.DynamoDbTablesEncryptionConfig;
import software.amazon.cryptography.dbencryptionsdk.structuredencryption.model.CryptoAction;
import software.amazon.cryptography.materialproviders.IKeyring;
import software.amazon.cryptography.materialproviders.MaterialProviders;
import software.amazon.cryptography.materialproviders.model.AesWrappingAlg;
import software.amazon.cryptography.materialproviders.model.CreateRawAesKeyringInput;
import software.amazon.cryptography.materialproviders.model.MaterialProvidersConfig;

/** AWS's own encryption libraries. They encrypt {@code v}, and only sign {@code signed}. */
@ExtendWith(LocalServersExtension.class)
class EncryptionTest {
    private static final byte[] KEY = noise(32).b().asByteArray();
    private static final IKeyring KEYRING = MaterialProviders.builder()
            .MaterialProvidersConfig(MaterialProvidersConfig.builder().build())
            .build()
            .CreateRawAesKeyring(CreateRawAesKeyringInput.builder()
                    .keyNamespace("tests")
                    .keyName("key")
                    .wrappingKey(ByteBuffer.wrap(KEY))
                    .wrappingAlg(AesWrappingAlg.ALG_AES256_GCM_IV12_TAG16)
                    .build());

    private final Rig rig = new Rig();
    private final String partsTable = Rig.SERVERS.createTable("pk", ScalarAttributeType.S, "sk", ScalarAttributeType.S);
    private final List<String> throughWrapper = new CopyOnWriteArrayList<>();
    private final AttributeValue secret = noise(100_000);
    private final DynamoDbEncryptionInterceptor interceptor = DynamoDbEncryptionInterceptor.builder()
            .config(DynamoDbTablesEncryptionConfig.builder()
                    .tableEncryptionConfigs(Map.of(
                            rig.table,
                            DynamoDbTableEncryptionConfig.builder()
                                    .logicalTableName("secrets")
                                    .partitionKeyName("id")
                                    .sortKeyName("edition")
                                    .keyring(KEYRING)
                                    .attributeActionsOnEncrypt(Map.of(
                                            "id", CryptoAction.SIGN_ONLY,
                                            "edition", CryptoAction.SIGN_ONLY,
                                            "signed", CryptoAction.SIGN_ONLY,
                                            "v", CryptoAction.ENCRYPT_AND_SIGN))
                                    .build()))
                    .build())
            .build();
    private final SdkPlugin plugin = client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
            .addExecutionInterceptor(interceptor)
            .build());
    private final DynamoDbClient encrypting = Rig.SERVERS
            .configure(DynamoDbClient.builder())
            .overrideConfiguration(settings -> settings.addExecutionInterceptor(interceptor))
            .build();

    @AfterEach
    void close() {
        encrypting.close();
    }

    static Stream<Rule> rulesThatLeaveTheRow() {
        return Stream.of(Rule.offloaded(), Rule.split(), Rule.offloaded().incremental(), Rule.blob());
    }

    @ParameterizedTest
    @MethodSource("rulesThatLeaveTheRow")
    void everyKindOfWriteIsRefusedBeforePlaintextIsStored(Rule rule) {
        DynamoDbClient client = over(encrypting, "v", rule).dynamoDbClient();
        Map<String, AttributeValue> item = item("v", secret);

        assertRefused(() -> rig.put(client, item));
        assertRefused(() -> client.updateItem(update -> update.tableName(rig.table)
                .key(key("a", "1"))
                .updateExpression("SET v = :v")
                .expressionAttributeValues(Map.of(":v", secret))));
        assertRefused(() -> client.batchWriteItem(batch -> batch.requestItems(Map.of(
                rig.table,
                List.of(WriteRequest.builder().putRequest(put -> put.item(item)).build())))));
        assertRefused(() -> client.transactWriteItems(all -> all.transactItems(TransactWriteItem.builder()
                .put(put -> put.tableName(rig.table).item(item))
                .build())));
    }

    @ParameterizedTest
    @MethodSource("rulesThatLeaveTheRow")
    void soIsOneWhoseRequestBringsTheInterceptor(Rule rule) {
        DynamoDbClient client = over(Rig.RAW, "v", rule).dynamoDbClient();

        assertRefused(() -> client.putItem(put -> put.tableName(rig.table)
                .item(item("v", secret))
                .overrideConfiguration(AwsRequestOverrideConfiguration.builder()
                        .addPlugin(plugin)
                        .build())));
    }

    @Test
    void soIsOneThroughAClientsPluginOrAWrapperThatHidesItsSettings() {
        try (DynamoDbClient withPlugin = Rig.SERVERS
                .configure(DynamoDbClient.builder())
                .addPlugin(plugin)
                .build()) {
            for (DynamoDbClient client : List.of(withPlugin, hidingSettings(encrypting))) {
                assertRefused(() -> rig.put(over(client, "v", Rule.offloaded()).dynamoDbClient(), item("v", secret)));
            }
        }
    }

    @Test
    void soIsOneThroughAnInterceptorThatDelegatesToIt() {
        record Delegating(ExecutionInterceptor delegate) implements ExecutionInterceptor {
            @Override
            public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
                return delegate.modifyRequest(context, attributes);
            }
        }
        try (DynamoDbClient client = Rig.SERVERS
                .configure(DynamoDbClient.builder())
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(new Delegating(interceptor)))
                .build()) {
            assertRefused(() -> rig.put(over(client, "v", Rule.offloaded()).dynamoDbClient(), item("v", secret)));
        }
    }

    @Test
    void aWrapperIsLookedThroughOnlyOnce() {
        DynamoDbClient client =
                over(hidingSettings(Rig.RAW), "v", Rule.offloaded()).dynamoDbClient();

        rig.put(client, item("v", secret));
        rig.put(client, item("v", noise(9_000)));

        assertThat(throughWrapper).containsOnlyOnce("getItem");
    }

    @Test
    void anAsyncRequestThatBringsTheInterceptorStoresNothingEither() {
        OutsizeAsyncClient.Builder builder = OutsizeAsyncClient.builder()
                .dynamoDbClient(Rig.SERVERS.dynamoDbAsync())
                .table(rig.table, table -> table.rule("v", Rule.split()).partsTable(partsTable));
        DynamoDbAsyncClient client = builder.build().dynamoDbAsyncClient();
        // The interceptor refuses every async request, so the table must be known beforehand.
        client.putItem(put -> put.tableName(rig.table).item(item("v", secret))).join();
        List<Map<String, AttributeValue>> parts =
                Rig.RAW.scan(scan -> scan.tableName(partsTable)).items();

        assertThatThrownBy(client.putItem(put -> put.tableName(rig.table)
                        .item(item("v", noise(9_000)))
                        .overrideConfiguration(settings -> settings.addPlugin(plugin)))::join)
                .hasCauseInstanceOf(ConfigurationException.class);
        assertThat(Rig.RAW.scan(scan -> scan.tableName(partsTable)).items()).isEqualTo(parts);
    }

    @Test
    void anAttributeThatTheInterceptorDoesNotKnowIsRefused() {
        assertRefused(
                () -> rig.put(over(encrypting, "other", Rule.offloaded()).dynamoDbClient(), item("other", secret)));
    }

    @Test
    void aMigrationIsRefusedToo() {
        rig.put(encrypting, item("v", secret));

        assertThatThrownBy(() -> over(encrypting, "v", Rule.offloaded())
                        .maintenance(rig.table)
                        .pack()
                        .run())
                .hasMessageContaining("plaintext");
        assertThat(rig.objects()).isEmpty();
    }

    @Test
    void whatTheInterceptorLeavesPlainMayStillLeaveItsRow() {
        DynamoDbClient client = over(encrypting, "signed", Rule.offloaded()).dynamoDbClient();
        Rig plain = new Rig();
        DynamoDbClient elsewhere = plain.builder()
                .dynamoDbClient(hidingSettings(encrypting))
                .table(plain.table, table -> table.rule("v", Rule.split()))
                .build()
                .dynamoDbClient();

        rig.put(client, item("signed", secret));
        plain.put(elsewhere, item("v", secret));

        assertThat(rig.objects()).hasSize(1);
        assertThat(rig.get(client)).containsEntry("signed", secret);
        assertThat(plain.get(elsewhere)).containsEntry("v", secret);
    }

    @Test
    void aCompressedValueIsEncryptedInItsRow() {
        OutsizeClient outsize = over(encrypting, "v", Rule.compressed());
        DynamoDbClient client = outsize.dynamoDbClient();
        Map<String, AttributeValue> item = item("v", prose(600_000));

        rig.put(client, item);

        assertThat(rig.placeOf("v")).isEqualTo(Rig.Place.PLAIN);
        assertThat(rig.get(Rig.RAW)).containsKey("aws_dbe_head");
        assertThat(rig.objects()).isEmpty();
        assertThat(rig.get(client)).isEqualTo(item);
        assertThat(client.scan(scan -> scan.tableName(rig.table)).items()).containsExactly(item);
        assertThat(client.query(query -> query.tableName(rig.table)
                                .keyConditionExpression("id = :id")
                                .expressionAttributeValues(Map.of(":id", fromS("a"))))
                        .items())
                .containsExactly(item);
        assertThat(outsize.maintenance(rig.table).verify().run().problems()).isEmpty();
        rig.put(client, rig.get(client));
        assertThat(client.deleteItem(delete ->
                                delete.tableName(rig.table).key(key("a", "1")).returnValues("ALL_OLD"))
                        .attributes())
                .isEqualTo(item);
    }

    @ParameterizedTest
    @MethodSource("rulesThatLeaveTheRow")
    void anEncryptedPointerStillReadsAndAJobWithoutTheKeyKeepsItsParts(Rule rule) {
        rig.put(encrypting, packed(rule));

        assertKeptAndListed();

        assertThat(rig.get(over(encrypting, "other", rule).dynamoDbClient())).containsEntry("v", secret);
    }

    @Test
    void soDoesOneBesideAPointerThatIsOnlySigned() {
        Map<String, AttributeValue> hidden = packed(Rule.offloaded());
        rig.put(over(Rig.RAW, "signed", Rule.offloaded()).dynamoDbClient(), item("signed", noise(9_000)));
        rig.put(encrypting, item(hidden, "signed", rig.get(Rig.RAW).get("signed")));

        assertKeptAndListed();
    }

    @Test
    void aPointerThatWasEncryptedAsAStringKeepsItsParts() {
        byte[] envelope = packed(Rule.offloaded()).get("v").b().asByteArray();
        rig.put(encrypting, item("v", fromS(Base64.getEncoder().encodeToString(envelope))));

        assertThat(cleanUp(Rig.RAW).deleted().parts()).isZero();
    }

    @Test
    void aJobWithTheKeyRemovesWhatIsUnused() {
        packed(Rule.split());
        rig.put(encrypting, packed(Rule.offloaded()));

        assertThat(cleanUp(encrypting).deleted().parts()).isPositive();

        assertThat(Rig.RAW.scan(scan -> scan.tableName(partsTable)).items())
                .noneMatch(row -> row.containsKey("outsize:data"));
        assertThat(rig.get(over(encrypting, "v", Rule.compressed()).dynamoDbClient()))
                .containsEntry("v", secret);
    }

    @Test
    void theOlderEncryptionClientsRowsKeepTheirPartsToo() throws Exception {
        Map<String, com.amazonaws.services.dynamodbv2.model.AttributeValue> given = new HashMap<>();
        packed(Rule.offloaded())
                .forEach((name, value) -> given.put(
                        name,
                        new com.amazonaws.services.dynamodbv2.model.AttributeValue()
                                .withS(value.s())
                                .withB(
                                        value.b() == null
                                                ? null
                                                : ByteBuffer.wrap(value.b().asByteArray()))));
        Map<String, AttributeValue> row = new HashMap<>();
        DynamoDBEncryptor.getInstance(new SymmetricStaticProvider(
                        new SecretKeySpec(KEY, "AES"), new SecretKeySpec(KEY, "HmacSHA256")))
                .encryptAllFieldsExcept(
                        given,
                        new EncryptionContext.Builder()
                                .withTableName(rig.table)
                                .withHashKeyName("id")
                                .withRangeKeyName("edition")
                                .build(),
                        "id",
                        "edition")
                .forEach((name, value) -> row.put(
                        name,
                        value.getB() == null
                                ? fromS(value.getS())
                                : AttributeValue.fromB(SdkBytes.fromByteBuffer(value.getB()))));
        rig.put(Rig.RAW, row);

        assertKeptAndListed();
    }

    /** Stores the secret's parts, and gives the row that points at them. */
    private Map<String, AttributeValue> packed(Rule rule) {
        rig.put(over(Rig.RAW, "v", rule).dynamoDbClient(), item("v", secret));
        return rig.get(Rig.RAW);
    }

    private void assertKeptAndListed() {
        CleanupReport report = cleanUp(Rig.RAW);
        assertThat(report.deleted().parts()).isZero();
        assertThat(report.skipped()).containsOnlyKeys(SkipReason.UNREADABLE_ITEM);
        assertThat(over(Rig.RAW, "other", Rule.compressed())
                        .maintenance(rig.table)
                        .verify()
                        .run()
                        .problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.attribute()).hasValue("v"))
                .extracting(ItemJob.Problem::cause)
                .isEqualTo("ENCRYPTED");
    }

    private CleanupReport cleanUp(DynamoDbClient client) {
        return over(client, "v", Rule.compressed())
                .cleanup(rig.table)
                .retention(Duration.ZERO)
                .writersStopped()
                .run();
    }

    private OutsizeClient over(DynamoDbClient client, String attribute, Rule rule) {
        return rig.builder()
                .dynamoDbClient(client)
                .table(rig.table, table -> table.rule(attribute, rule).partsTable(partsTable))
                .build();
    }

    private void assertRefused(Runnable write) {
        assertThatThrownBy(write::run)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("plaintext", "@Compressed", "DynamoDbItemEncryptor");
        rig.assertNothingWritten();
        assertThat(Rig.RAW.scan(scan -> scan.tableName(partsTable)).items()).isEmpty();
    }

    private DynamoDbClient hidingSettings(DynamoDbClient client) {
        return (DynamoDbClient) Proxy.newProxyInstance(
                DynamoDbClient.class.getClassLoader(),
                new Class<?>[] {DynamoDbClient.class},
                (proxy, method, arguments) -> {
                    if (method.getName().equals("serviceClientConfiguration")) {
                        throw new UnsupportedOperationException();
                    }
                    throughWrapper.add(method.getName());
                    try {
                        return method.invoke(client, arguments);
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
    }
}
