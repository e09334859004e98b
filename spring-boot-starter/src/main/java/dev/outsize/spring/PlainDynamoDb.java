package dev.outsize.spring;

import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * A bean with the application's DynamoDB client as it was before Outsize took its place.
 *
 * @param client sees rows as they are stored, with envelopes and part rows
 */
public record PlainDynamoDb(DynamoDbClient client) {}
