package dev.outsize.examples.encrypted;

import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.OutsizeClient;
import dev.outsize.Rule;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemResponse;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.itemencryptor.DynamoDbItemEncryptor;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.itemencryptor.model.DecryptItemInput;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.itemencryptor.model.DynamoDbItemEncryptorConfig;
import software.amazon.cryptography.dbencryptionsdk.dynamodb.itemencryptor.model.EncryptItemInput;
import software.amazon.cryptography.dbencryptionsdk.structuredencryption.model.CryptoAction;
import software.amazon.cryptography.materialproviders.IKeyring;

/**
 * Encrypts each item with AWS's Database Encryption SDK, and then lets Outsize move the ciphertext to S3. Neither
 * DynamoDB nor S3 sees a title or a body, and the clean-up needs no key.
 */
public final class EncryptedDocuments {
    public record Document(String id, String title, String body) {}

    private final DynamoDbClient dynamoDb;
    private final String tableName;
    private final DynamoDbItemEncryptor encryptor;

    /** @param outsize has an object store, and a DynamoDB client without the encryption interceptor */
    public EncryptedDocuments(OutsizeClient.Builder outsize, String tableName, IKeyring keyring) {
        this.dynamoDb = outsize.table(tableName, table -> table.rule("body", Rule.offloaded()))
                .build()
                .dynamoDbClient();
        this.tableName = tableName;
        this.encryptor = DynamoDbItemEncryptor.builder()
                .DynamoDbItemEncryptorConfig(DynamoDbItemEncryptorConfig.builder()
                        .logicalTableName("documents")
                        .partitionKeyName("id")
                        .attributeActionsOnEncrypt(Map.of(
                                "id", CryptoAction.SIGN_ONLY,
                                "title", CryptoAction.ENCRYPT_AND_SIGN,
                                "body", CryptoAction.ENCRYPT_AND_SIGN))
                        .keyring(keyring)
                        .build())
                .build();
    }

    public void put(Document document) {
        Map<String, AttributeValue> plain =
                Map.of("id", fromS(document.id()), "title", fromS(document.title()), "body", fromS(document.body()));
        Map<String, AttributeValue> encrypted = encryptor.EncryptItem(
                        EncryptItemInput.builder().plaintextItem(plain).build())
                .encryptedItem();
        dynamoDb.putItem(put -> put.tableName(tableName).item(encrypted));
    }

    public Optional<Document> get(String id) {
        GetItemResponse reply = dynamoDb.getItem(get -> get.tableName(tableName).key(Map.of("id", fromS(id))));
        if (!reply.hasItem()) {
            return Optional.empty();
        }
        Map<String, AttributeValue> plain = encryptor.DecryptItem(
                        DecryptItemInput.builder().encryptedItem(reply.item()).build())
                .plaintextItem();
        return Optional.of(new Document(
                id,
                requireNonNull(plain.get("title")).s(),
                requireNonNull(plain.get("body")).s()));
    }
}
